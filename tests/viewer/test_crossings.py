"""The marks where cloth passes through cloth."""

from pathlib import Path

import numpy as np
import pytest
from meshes import sheet, write_obj
from pictures import CAMERA, color_at, dark, tinted

CPU = ("--backend", "cpu", "--threads", 1)
MARKED = ("--overlays", "crossings")

# A fin stands through a sheet, under a lid that hides both, and sinks out of it by frame 3.
CROSSED = (
    CAMERA
    + """\
gravity: [0, 0, 0]
frames: 3
cloths:
  - {grid: {size: [0.8, 0.8], particles: [2, 2]}, self_collision: false}
  - grid: {size: [0.4, 0.1], particles: [2, 2]}
    rotate: [90, 0, 0]
    translate: [0, 0, -0.3]
    velocity: [0, -2, 0]
    self_collision: false
  - {grid: {size: [1, 1], particles: [2, 2]}, translate: [0, 0.1, 0], self_collision: false}
"""
)


@pytest.fixture
def crossed(baize):
    Path("crossed.yaml").write_text(CROSSED)
    return "crossed.yaml"


def is_marked(picture):
    """At the fin's two upright edges."""
    return all(tinted(color_at(picture, x, -0.3), "rb", by=40) for x in (-0.2, 0.2))


def test_marks_show_through_cloth_in_a_run_and_in_saved_frames(baize, render, crossed):
    start = render(crossed, *CPU, *MARKED, "--frames", 0)
    assert is_marked(start)
    baize("run", crossed, *CPU, "--out", "frames.npy")
    frames = np.load("frames.npy")
    frames[2, -1] = np.nan
    np.save("frames.npy", frames)
    played = render(crossed, "--play", "frames.npy", *MARKED, "--frames", 0)
    legend = np.s_[-50:, -190:]
    assert is_marked(played)
    assert dark(start[legend]).any()
    assert np.array_equal(played[legend], start[legend])
    assert not is_marked(render(crossed, "--play", "frames.npy", *MARKED, "--frames", 2))

    told = baize("render", crossed, *CPU, "--frames", 0, "--size", "16x16", "--out", "small.png")
    assert "--overlays crossings" in told.stderr


def test_saved_frames_are_searched_against_a_body_where_it_is_then(baize, render):
    """A fin hangs in the air, and the body rises to the middle of it by frame 2."""
    write_obj("body.obj", *sheet(2, 2, cell=1))
    Path("a.yaml").write_text(
        CAMERA
        + """\
cloths: [{grid: {size: [0.4, 0.1], particles: [2, 2]}, rotate: [90, 0, 0], translate: [0, 0, -0.3]}]
colliders:
  - {mesh: body.obj, translate: [-0.5, -1, -0.6], path: {hermite: {end: 0.03, x1: [0, 1, 0]}}}
"""
    )
    baize("run", "a.yaml", *CPU, "--frames", 0, "--out", "start.npy")
    np.save("frames.npy", np.load("start.npy").repeat(3, axis=0))
    for frame, is_crossed in (0, False), (2, True):
        played = render("a.yaml", "--play", "frames.npy", *MARKED, "--frames", frame)
        assert is_marked(played) == is_crossed


def test_a_key_shows_the_marks_and_they_follow_the_timeline(view, crossed):
    window = view(crossed, *CPU, "--overlays", "none", frame=0)
    hinted = window.wait_to_see(lambda seen: tinted(seen, "rg", by=50)[-60:].sum() > 3000)
    assert not is_marked(hinted)
    window.press("x")
    window.wait_to_see(lambda seen: is_marked(seen) and not tinted(seen, "rg", by=50)[-60:].any())
    window.press("shift+Right")
    window.wait_for_frame(10)
    window.wait_to_see(lambda seen: not is_marked(seen))
    window.press("Home")
    window.wait_to_see(is_marked)
