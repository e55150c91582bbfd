"""baize shots: its chances, its files, and what they may not depend on."""

import math
import re
import signal
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from outputs import read_csv, read_json

# Ball 1 is the cue ball. It rolls at a side pocket, and often misses.
POT = """\
seed: 40
frames: 1
table: 9ft
balls: [{name: idle, position: [1, 0, 0.3]}, {position: [0, 0, 0.3]}]
shots: [{ball: 1, speed: 0.6, aim: 90, offset: [0, 0.4], noise: {aim: 4}}]
"""

BREAK = "{table: 7ft, rack: {game: nine, noise: 1.0e-4}, shots: [{speed: 7}]}"


@pytest.fixture
def pot(baize):
    path = Path("pot.yaml")
    path.write_text(POT)
    return path


def shots(baize, scene, *arguments):
    return baize(
        "shots", scene, "--backend=cpu", "--report=r.json", "--balls-out=b.csv", *arguments
    )


def report():
    return read_json("r.json")


def rows(path="b.csv"):
    return read_csv(path)


def test_the_text_the_report_and_the_csv_agree(baize, pot):
    result = shots(baize, pot, "--count=200")
    assert "warning" not in result.stderr
    assert [(int(row["seed"]), int(row["ball"])) for row in rows()] == [
        (seed, ball) for seed in range(40, 240) for ball in (0, 1)
    ]
    ends = Counter((row["state"], row["pocket"]) for row in rows() if row["ball"] == "1")
    assert set(ends) == {("rest", ""), ("pocketed", "side_left")}
    chance = ends["pocketed", "side_left"] / 200
    assert 0.3 < chance < 0.8

    ended = report()
    assert (ended["outcome"], ended["copies"], ended["copies_unfinished"]) == ("finished", 200, 0)
    assert (ended["seed"], ended["cue_ball"], ended["scratch"]) == ("40", 1, chance)
    error = math.sqrt(chance * (1 - chance) / 200)
    assert ended["scratch_standard_error"] == pytest.approx(error)
    idle, cue_ball = ended["balls"]
    assert (idle["name"], idle["pocketed"], cue_ball["off"]) == ("idle", 0, 0)
    assert {name: p for name, p in cue_ball["pockets"].items() if p} == {"side_left": chance}

    percent = f"{100 * chance:.1f}"
    assert f"1 - {percent} - - - - {percent} - cue ball" in " ".join(result.stdout.split())
    assert f"Scratch: {percent}%, with a standard error of {100 * error:.2f}" in result.stdout


def test_a_ball_that_jumps_off_is_no_scratch(baize, pot):
    jump = "--set=balls.1={position: [0.5, 0.2, 0.5], velocity: [0, 0, 3]}"
    assert "never ends on the table" in shots(baize, pot, "--count=2", jump).stdout
    assert (report()["scratch"], report()["balls"][1]["off"]) == (0, 1)
    assert list(rows()[1].values()) == ["40", "1", "", "", "", "pocketed", "off"]


def test_no_result_depends_on_the_batch_and_run_replays_a_copy(baize):
    Path("break.yaml").write_text(BREAK)
    assert "warning" not in shots(baize, "break.yaml", "--count=7", "--set=seed=5").stderr
    together = rows()
    assert len({row["x"] for row in together if row["ball"] == "1"}) > 3
    for batch in (1, 3):
        shots(baize, "break.yaml", "--count=7", "--set=seed=5", f"--batch={batch}", "--threads=1")
        assert (report()["batch"], rows()) == (batch, together)

    replay = ["--set=seed=9", "--frames=1200", "--every=1200", "--balls-out=one.csv"]
    baize("run", "break.yaml", "--backend=cpu", *replay)
    copy = [row for row in together if row["seed"] == "9"]
    for ours, alone in zip(copy, rows("one.csv")[10:], strict=True):
        keys = ["state"] if ours["pocket"] else ["state", "x", "y", "z"]
        assert [ours[key] for key in keys] == [alone[key] for key in keys]


def test_opencl_gives_the_same(baize, pot, opencl):
    shots(baize, pot, "--count=20")
    on_cpu = rows()
    shots(baize, pot, "--count=20", "--backend=opencl")
    assert (report()["backend"], rows()) == ("opencl", on_cpu)


def test_copies_with_cloth_are_played_one_by_one(baize, pot):
    cloth = "--set=cloths=[{grid: {size: [0.1, 0.1], particles: [2, 2]}, translate: [-1, 0.1, 0]}]"
    shots(baize, pot, "--count=2", "--frames=2", "--batch=2", cloth)
    assert report()["batch"] == 1


def test_both_pictures_show_where_the_cue_ball_ends(baize, pot):
    still = ["--set=shots.0.ball=0", "--set=shots.0.speed=0.01", "--count=30"]
    lines = re.findall(r"^\|(.{64})\|$", shots(baize, pot, *still).stdout, re.MULTILINE)
    assert len(lines) == 16
    assert [(row, line.strip()) for row, line in enumerate(lines) if line.strip()] == [(11, "@")]
    assert lines[11].index("@") == int(64 * (0.5 + 1 / 2.54))

    assert "|" not in shots(baize, pot, *still, "--out=new/ends.svg").stdout
    svg = ElementTree.parse("new/ends.svg")
    (dot,) = re.findall(r"M(\S+) (\S+)h", "".join(p.get("d") for p in svg.findall("{*}path[@id]")))
    start = svg.find("{*}circle[@fill='white']")
    assert math.dist(map(float, dot), [float(start.get("cx")), float(start.get("cy"))]) < 6


def test_the_limit_follows_the_last_timed_shot_and_is_warned_of(baize, pot):
    shots(baize, pot, "--count=1", "--set=shots.0.at=70")
    assert (report()["frame_limit"], report()["copies_unfinished"]) == (130 * 60, 0)
    result = shots(baize, pot, "--count=5", "--batch=2", "--frames=13")
    (warning,) = report()["warnings"]
    assert "5 copies had not stopped after 13 frames" in warning
    assert warning in result.stderr
    assert rows()[1]["state"] == "rolling"


def test_a_scene_without_noise_is_warned_of(baize, pot):
    result = shots(baize, pot, "--count=2", "--set=shots.0.noise={}")
    assert "warning: nothing in the scene is noisy" in result.stderr


@pytest.mark.parametrize(
    ("scene", "option", "message"),
    [
        ("balls: [{}]", "--count=1", "s.yaml has no table"),
        ("{table: 9ft, rack: nine}", "--count=1", "s.yaml has no shot"),
        (POT, "--count=0", "1 or more"),
        (POT, "--out=a.png", "end its name with .svg"),
        (POT, "--balls-out=s.yaml", "s.yaml"),
        (POT, "--balls-out=r.json", "r.json"),
    ],
)
def test_a_refusal_touches_no_file(baize, scene, option, message):
    Path("s.yaml").write_text(scene)
    assert message in baize.refuses("shots", "s.yaml", "--report=r.json", option)
    assert [path.read_text() for path in Path().iterdir()] == [scene]


def test_a_scene_in_a_pipe_is_refused(baize):
    assert "plain file" in baize.refuses("shots", "/dev/stdin", input=POT)


def test_a_full_disk_is_reported(baize, pot):
    baize("shots", pot, "--backend=cpu", "--balls-out=/dev/full", "--report=r.json", status=3)
    assert report()["outcome"] == "failed"


def test_a_signal_gives_the_results_of_the_whole_batches(baize, pot):
    outputs = ["--report=r.json", "--balls-out=b.csv", "--out=a.svg"]
    arguments = ["shots", pot, "--backend=cpu", "--count=100000000", "--batch=7", *outputs]
    process = baize.start(*arguments, until=lambda: Path("b.csv").exists() and rows())
    assert report()["outcome"] == "unfinished"
    stdout, stderr = baize.stop(process, signal.SIGINT)
    assert process.returncode == 130
    copies = report()["copies"]
    assert (report()["outcome"], copies % 7, len(rows())) == ("interrupted", 0, 2 * copies)
    assert f"Stopped by SIGINT after copy {copies} of 100000000" in stderr
    assert "Scratch:" in stdout
    ElementTree.parse("a.svg")
