"""The log of events, and what the balls' CSV says of a pocketed ball."""

import csv
import json
import signal
from pathlib import Path

import pytest

RADIUS = 0.028575

# A stop shot into a side pocket, a shot at the ball that has gone, and a miscue.
GAME = """\
frames: 900
table: 9ft
balls: [{position: [0, 0, 0]}, {position: [0, 0, -0.3]}]
shots:
  - {speed: 1.2, aim: 90, offset: [0, -0.2]}
  - {ball: 1, speed: 1}
  - {speed: 0.3, offset: [0.8, 0]}
"""


def play(baize, scene, *arguments):
    Path("game.yaml").write_text(scene)
    baize("run", "game.yaml", "--backend=cpu", "--events=new/e.jsonl", *arguments)
    return [json.loads(line) for line in Path("new/e.jsonl").read_text().splitlines()]


def particulars(event):
    common = ("time", "frame", "position", "speed")
    return {key: value for key, value in event.items() if key not in common}


def test_a_game_is_told_in_order_whatever_every_says(baize):
    events = play(baize, GAME, "--every=900", "--balls-out=b.csv")
    assert list(map(particulars, events)) == [
        {"event": "strike", "ball": 0, "shot": 0, "miscue": False},
        {"event": "impact", "ball": 0, "other": 1},
        {"event": "pocket", "ball": 1, "pocket": "side_left"},
        {"event": "rest"},
        {"event": "skip", "ball": 1, "shot": 1},
        {"event": "strike", "ball": 0, "shot": 2, "miscue": True},
        {"event": "rest"},
    ]
    assert all(e["frame"] - 1 - 1e-6 <= 60 * e["time"] <= e["frame"] + 1e-6 for e in events)
    assert events[0]["speed"] == pytest.approx(1.73 * 1.2 / (1 + 0.17 / 0.567 + 0.1), rel=1e-3)
    assert events[1]["position"] == pytest.approx([0, RADIUS, 2 * RADIUS - 0.3], abs=1e-5)
    rows = list(csv.DictReader(Path("b.csv").read_text().splitlines()))
    assert [row["state"] for row in rows[-2:]] == ["rest", "pocketed"]


@pytest.mark.parametrize(
    ("ball", "expected"),
    [
        ("position: [0.5, 0, -0.5], velocity: [0, 0, -1]", {"cushion": 1, "jaw": False}),
        ("position: [0.05, 0, -0.5], velocity: [0, 0, -1]", {"cushion": 1, "jaw": True}),
        ("position: [0, 0.2, 0]", {"event": "bounce", "collider": None}),
        ("position: [0.5, 0.2, 0.5], velocity: [0, 0, 3]", {"event": "off"}),
    ],
)
def test_what_a_ball_meets_is_named(baize, ball, expected):
    events = play(baize, f"{{frames: 30, table: 9ft, balls: [{{{ball}}}]}}")
    assert particulars(events[0]) == {"event": "cushion", "ball": 0, **expected}


def test_logging_changes_no_result(baize):
    play(baize, GAME, "--frames=90", "--hashes=logged.log")
    baize("run", "game.yaml", "--backend=cpu", "--frames=90", "--hashes=plain.log")
    assert Path("logged.log").read_text() == Path("plain.log").read_text()


def test_the_log_can_be_read_after_a_kill(baize):
    Path("game.yaml").write_text(GAME)
    log = Path("e.jsonl")
    arguments = ["run", "game.yaml", "--backend=cpu", "--frames=2000000000", "--events", log]
    process = baize.start(*arguments, until=lambda: log.exists() and "rest" in log.read_text())
    baize.stop(process, signal.SIGKILL)
    assert len([json.loads(line) for line in log.read_text().splitlines()]) >= 4


def test_the_log_may_not_replace_an_input_or_another_output(baize, scene):
    before = scene.read_text()
    baize.refuses("run", scene, "--events", scene)
    baize.refuses("run", scene, "--events=a.txt", "--hashes=a.txt")
    assert scene.read_text() == before
    assert not Path("a.txt").exists()
