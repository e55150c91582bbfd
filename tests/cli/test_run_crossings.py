"""Crossings in `baize check` and in a run's report."""

import json
from pathlib import Path

# The blade's two uprights and its diagonal are in the sheet while it is 0.1 m from y = 0 or less.
SCENE = """\
frames: 8
fps: 10
gravity: [0, 0, 0]
cloths:
  - {name: sheet, grid: {particles: [2, 2]}, self_collision: false}
  - name: blade
    grid: {size: [0.1, 0.2], particles: [2, 2]}
    rotate: [90, 0, 0]
    translate: [0.15, 0.3, -0.25]
    velocity: [0, -0.6, 0]
"""


def run(baize, *options):
    Path("s.yaml").write_text(SCENE)
    result = baize("run", "s.yaml", "--backend=cpu", "--report=r.json", *options)
    return json.loads(Path("r.json").read_text())["crossings"], result.stderr


def test_only_the_flag_sees_what_happens_between_start_and_end(baize):
    assert run(baize)[0] == {"start": 0, "end": 0}
    assert run(baize, "--frames=5")[0] == {"start": 0, "end": 3}
    crossings, stderr = run(baize, "--count-crossings")
    assert crossings == {"start": 0, "end": 0, "max": 3, "max_frame": 4, "crossed_frames": 3}
    assert "3 frames had crossings: at most 3, in frame 4, and 0 at the end\n" in stderr
    assert "No frame had a crossing\n" in run(baize, "--count-crossings", "--frames=3")[1]


def test_a_crossed_start_is_counted_and_warned_of(baize):
    lower = "--set=cloths.1.translate=[0.15, 0, -0.25]"
    crossings, stderr = run(baize, lower, "--count-crossings")
    assert crossings == {"start": 3, "end": 0, "max": 3, "max_frame": 0, "crossed_frames": 2}
    assert stderr.count("starts with 3 crossings") == 1
    assert json.loads(baize("check", "s.yaml", lower, "--json").stdout)["crossings"] == 3
    assert "Start:    3 crossings" in baize("check", "s.yaml", lower).stdout
    assert "Start:    0 crossings" in baize("check", "s.yaml").stdout
