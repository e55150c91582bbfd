"""Things on paths, the paths themselves, the scene's springs, and the camera's easing."""

from pathlib import Path

import numpy as np
import pytest
from pictures import CAMERA, HEIGHT, SHEET, SIZE, WIDTH, color_at, extent, load, pixel_of, tinted

CPU = ("--backend", "cpu", "--threads", 1)

# In 6 frames, the box goes 0.4 m along x and turns to lie along z. A grasp holds the middle of the
# sheet's top edge from frame 3 to frame 9, and takes it 0.1 m up the picture.
DRIVEN = (
    CAMERA
    + """\
gravity: [0, 0, 0]
frames: 12
cloths:
  - grid: {size: [0.4, 0.4], particles: [5, 5]}
    color: "#00c000"
    checker: 0
    pins:
      - sphere: {center: [0.02, 0, -0.2], radius: 0.06}
        begin: 0.05
        end: 0.15
        path: {hermite: {begin: 0.05, end: 0.1, x0: [1, 0, 0], x1: [1, 0, -0.1]}}
colliders:
  - box: {center: [0.3, 0, 0.4], size: [0.3, 0.01, 0.1]}
    color: [0, 0, 1]
    path:
      hermite: {begin: 0, end: 0.1, x1: [0.4, 0, 0], dx0: [0, 0, -0.9]}
      turn: {axis: [0, 1, 0], angle: 90, begin: 0, end: 0.1}
"""
)


@pytest.fixture
def driven(baize):
    Path("driven.yaml").write_text(DRIVEN)
    return "driven.yaml"


@pytest.fixture
def film(baize):
    """film("a.yaml", every=6) gives frames 0, 6, ..."""

    def call(*arguments, every):
        baize("render", *arguments, *CPU, "--size", SIZE, "--every", every, "--out", "f%03d.png")
        return [load(path) for path in sorted(Path().glob("f*.png"))]

    return call


def test_colliders_pin_marks_and_paths_follow_the_time(baize, film, render, driven):
    before, during, after = film(driven, "--overlays", "pins,paths", every=6)
    assert tinted(color_at(before, 0.18, 0.43), "b")
    assert not tinted(color_at(during, 0.18, 0.43), "b")
    assert tinted(color_at(during, 0.73, 0.28), "b")

    # The curve's middle, and the end of its first tangent.
    assert tinted(color_at(before, 0.5, 0.4 - 0.9 / 8), "rg")
    assert tinted(color_at(before, 0.3, 0.1), "b")
    # The grasp's path starts from its sphere, and then from the vertex that it took.
    assert tinted(color_at(before, 0.02, -0.3), "rg")
    assert not tinted(color_at(after, 0.025, -0.3), "rg")
    assert tinted(color_at(after, 0, -0.3), "rg")
    outlined = [tinted(seen[: HEIGHT // 2], "gb").any() for seen in (before, during, after)]
    assert outlined == [True, False, False]
    marked = [tinted(seen, "r", by=150).any() for seen in (before, during, after)]
    assert marked == [False, True, False]
    assert tinted(color_at(during, 0, -0.3), "r")

    baize("run", driven, *CPU, "--out", "frames.npy")
    played = render(driven, "--play", "frames.npy", "--frames", 6)
    expected = [*pixel_of(0.65, 0.25), *pixel_of(0.75, 0.55)]
    assert extent(tinted(played, "b")) == pytest.approx(expected, abs=2)
    assert not tinted(played, "rg").any()


def test_the_camera_frames_the_far_end_of_a_path(render, driven):
    far = ("--set", "camera={}", "--set", "colliders.0.path.hermite.x1=[4,0,0]")
    left, _, right, _ = extent(tinted(render(driven, *CPU, *far, "--frames", 6), "b"))
    assert WIDTH / 2 < left < right < WIDTH


def test_springs_have_their_shapes_until_they_break(film):
    Path("springs.yaml").write_text(
        CAMERA
        + """\
gravity: [0, 0, 0]
frames: 1
colliders: [{plane: {point: [0, -1, 0]}, color: [0, 0, 1]}]
cloths: [{name: patch, grid: {size: [0.1, 0.1], particles: [2, 2]}, translate: [0.65, 0, 0.05]}]
balls: [{position: [0.6, 0, -0.4]}, {position: [0.6, 0, 0.4]}]
springs:
  - {a: {point: [-0.6, 0, -0.4]}, b: {ball: 0}, frequency: 2, rest_length: 0.6, break_force: 1}
  - {a: {point: [-0.6, 0, 0]}, b: {cloth: patch, vertex: 0}}
  - {a: {point: [-0.6, 0, 0.4]}, b: {ball: 1}, frequency: 2, rope: true}
"""
    )

    def thickness(picture, z, x=(-0.3, 0.3)):
        (left, top), (right, bottom) = pixel_of(x[0], z - 0.1), pixel_of(x[1], z + 0.1)
        _, top, _, bottom = extent(~tinted(picture[top:bottom, left:right], "b", by=40))
        return bottom - top

    whole, broken = film("springs.yaml", every=1)
    coil, rod, rope = (thickness(whole, z) for z in (-0.4, 0, 0.4))
    assert coil > 2 * rod > 2 * rope > 0
    assert [thickness(broken, z) for z in (-0.4, 0, 0.4)] == [0, rod, rope]
    assert thickness(broken, -0.4, x=(-0.7, -0.5)) > rod  # its anchor


def test_a_thrown_ball_leaves_grasps_and_paths_as_they_were(view, driven):
    window = view(driven, *CPU, "--overlays", "pins", frame=4)
    window.point(pixel_of(-0.7, 0.5))
    window.press("b", "t", "Right", "Right")
    window.wait_for_frame(6)
    window.wait_to_see(
        lambda seen: (
            tinted(color_at(seen, 0, -0.3), "r")
            and tinted(color_at(seen, 0.73, 0.28), "b")
            and tinted(color_at(seen, 0.5, 0.4 - 0.9 / 8), "rg")
        )
    )


def test_the_camera_eases_back_without_overshoot_to_the_very_same_picture(view, baize):
    # Small, so that frames are drawn on the way even in software.
    Path("sheet.yaml").write_text(SHEET)
    options = ("sheet.yaml", *CPU, "--overlays", "none", "--size", "160x120")
    window = view(*options, frame=0)
    home = window.picture()
    start = extent(tinted(home, "g"))[0]
    seen = set()

    def is_at(picture, left):
        seen.add(extent(tinted(picture, "g"))[0] - start)
        return extent(tinted(picture, "g"))[0] - start == left

    def pan_and_return():
        window.drag((80, 60), (120, 60), button=2)
        window.wait_to_see(lambda picture: is_at(picture, 40))
        window.press("c")
        window.wait_to_see(lambda picture: is_at(picture, 0) and np.array_equal(picture, home))
        return any(2 < left < 38 for left in seen)

    # A busy machine may miss the whole way once.
    assert any(pan_and_return() for _ in range(5))
    assert (min(seen), max(seen)) == (0, 40)
