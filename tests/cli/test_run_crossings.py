"""Crossings in `baize check` and in a run's report."""

import json
from pathlib import Path

import numpy as np
import pytest
from outputs import read_json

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
    return read_json("r.json")["crossings"], result.stderr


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


def test_frame_0_is_counted_after_the_preroll(baize):
    into = "--set=preroll=0.5"
    assert run(baize, into, "--frames=0")[0] == {"start": 3, "end": 3}
    whole = run(baize, into, "--count-crossings")[0]
    assert whole == {"start": 3, "end": 0, "max": 3, "max_frame": 0, "crossed_frames": 2}
    run(baize, into, "--count-crossings", "--frames=4", "--checkpoint=a.ckpt")
    assert run(baize, into, "--count-crossings", "--resume=a.ckpt")[0] == whole

    out_of = "--set=cloths.1.translate=[0.15, 0, -0.25]", "--set=preroll=0.5"
    assert "No frame had a crossing\n" in run(baize, *out_of, "--count-crossings")[1]


def test_the_frame_that_a_run_resumes_and_ends_at_is_counted_once(baize):
    whole = run(baize, "--count-crossings", "--frames=5", "--checkpoint=a.ckpt")[0]
    assert run(baize, "--count-crossings", "--frames=5", "--resume=a.ckpt")[0] == whole
    again = baize("run", "s.yaml", "--count-crossings", "--frames=5", "--resume=a.ckpt")
    assert "and 3 at the end" in again.stderr


@pytest.mark.parametrize(
    "foot", [(0, 0, 0), (0.5, 0, 0)], ids=["a doubled vertex", "a vertex on an edge"]
)
def test_a_degenerate_face_that_moves_by_rounding_makes_no_crossing(baize, foot):
    """A fin is joined to a flat triangle by a face of no area. Its foot then sinks through that."""

    def count(depth):
        x, y, z = np.add(foot, [depth, -depth, depth])
        flat = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
        fin = f"v {x} {y} {z}\nv 0.6 1 0.2\nv -1 1 -1\nf 4 5 6\nf 1 2 4\n"
        Path("a.obj").write_text(flat + fin)
        # Two pins keep the sliver from being collapsed.
        pins = "--set=cloths.0.pins=[{vertices: [0]}, {vertices: [3]}]"
        checked = baize("check", "a.obj", "--set=cloths.0.weld=false", pins, "--json")
        return json.loads(checked.stdout)["crossings"]

    assert count(0) == count(1e-7) == 0
    assert count(1e-5) > 0
