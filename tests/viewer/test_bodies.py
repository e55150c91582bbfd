"""Mesh colliders."""

from pathlib import Path

import numpy as np
import pytest
from meshes import write_obj
from pictures import CAMERA, SHEET, WIDTH, color_at, extent, pixel_of, tinted

CPU = ("--backend", "cpu", "--threads", 1)
BARE = ("--overlays", "none")

LID = [[-0.1, 0, -0.1], [0.1, 0, -0.1], [0.1, 0, 0.1], [-0.1, 0, 0.1]]  # It faces down.

# In 6 frames, the cache draws the lid out to 0.6 m along x, and the path takes it 0.2 m along z.
MOVING = (
    SHEET.replace("drag: 3", "gravity: [0, 0, 0]")
    + """\
colliders:
  - mesh: lid.obj
    translate: [0, 0.02, 0]
    color: [0, 0, 1]
    cache: {file: lid.npy, fps: 10}
    path: {hermite: {begin: 0, end: 0.1, x1: [0, 0, 0.2]}}
"""
)


def is_lid_at(picture, left, top, right, bottom):
    expected = [*pixel_of(left, top), *pixel_of(right, bottom)]
    return extent(tinted(picture, "b")) == pytest.approx(expected, abs=3)


@pytest.fixture
def moving(baize):
    write_obj("lid.obj", LID, [range(4)])
    np.save("lid.npy", np.array([LID, np.multiply(LID, [3, 1, 1])], np.float32))
    Path("moving.yaml").write_text(MOVING)
    return "moving.yaml"


def test_curves_are_smooth_and_creases_sharp_however_faces_are_wound(render):
    # A vault of six strips, 25 degrees apart, and a roof whose slopes are 60 degrees apart.
    angles = np.radians(np.arange(-75, 76, 25))
    vault = [[0.3 * np.sin(a), 0.3 * np.cos(a) - 0.3, z] for a in angles for z in (-0.5, -0.2)]
    roof = [[x, -abs(x) * np.tan(np.radians(30)), z] for x in (-0.3, 0, 0.3) for z in (0.2, 0.5)]
    strips = [[i, i + 1, i + 3, i + 2][:: 1 if i % 4 else -1] for i in range(0, 12, 2)]
    write_obj("vault.obj", vault, strips)
    write_obj("roof.obj", roof, strips[:2])
    Path("shapes.yaml").write_text(
        CAMERA + "colliders: [{mesh: vault.obj}, {mesh: roof.obj}, {plane: {point: [0, -0.5, 0]}}]"
    )
    picture = render("shapes.yaml", *CPU, "--frames", 0)

    def levels(z):
        (left, row), (right, _) = pixel_of(-0.16, z), pixel_of(0.16, z)
        return picture[row - 4 : row + 4, left:right].mean(axis=(0, 2))

    assert np.ptp(levels(-0.35)) > 30
    assert np.abs(np.diff(levels(-0.35))).max() < 4
    assert np.abs(np.diff(levels(0.35))).max() > 15
    assert np.ptp(levels(0.35)[:30]) < 4


def test_a_body_casts_a_shadow_and_follows_saved_frames(baize, render, moving):
    baize("run", moving, *CPU, "--frames", 6, "--out", "frames.npy")
    played = render(moving, "--play", "frames.npy", "--frames", 3)
    assert is_lid_at(played, -0.2, 0, 0.2, 0.2)
    raised = render(moving, *CPU, "--frames", 0, "--set", "colliders.0.translate=[0,0.2,0]")
    assert color_at(raised, 0.2, -0.1)[1] < color_at(played, 0.2, -0.1)[1] - 30


def test_the_camera_frames_all_of_a_cache(render, moving):
    np.save("lid.npy", np.array([LID, np.add(LID, [4, 0, 0])], np.float32))
    seen = render(moving, *CPU, "--set", "camera={}", "--frames", 6)
    left, _, right, _ = extent(tinted(seen, "b"))
    assert WIDTH / 2 < left < right < WIDTH


def test_a_body_is_rewound_and_hides_the_particle_behind_it(view, moving):
    window = view(moving, *CPU, *BARE, frame=7)
    window.wait_to_see(lambda seen: is_lid_at(seen, -0.3, 0.1, 0.3, 0.3))
    window.click(pixel_of(0.2, 0.2))
    assert window.probe(pixel_of(-0.2, 0))["particle"] == 38
    assert window.stdout().count("\n") == 1
    window.press("Escape", "Home")
    window.wait_to_see(lambda seen: is_lid_at(seen, -0.1, -0.1, 0.1, 0.1))
