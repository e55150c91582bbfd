"""A pool table in pictures, and a shot played with the mouse."""

import re
from pathlib import Path

import pytest
from pictures import CAMERA, color_at, dark, extent, pixel_of, tinted

# Small enough to fit CAMERA, and grey, so that every hue is a ball's or a trail's.
TABLE = CAMERA + 'table: {length: 1.4, width: 0.7, color: "#808080"}\n'
RADIUS = 0.028575


def around(picture, x, z, reach=2):
    column, row = pixel_of(x, z)
    return picture[row - reach : row + reach + 1, column - reach : column + reach + 1]


def test_a_table_has_holes_and_trails_have_corners(render):
    # At 5 frames a second, a line from frame to frame would pass far from the cushion.
    Path("table.yaml").write_text(f"""{TABLE}
fps: 5
balls:
  - {{position: [-0.5, 0, 0], color: [1, 0, 0]}}
  - {{position: [0, 0, 0.2], velocity: [0, 0, 1], number: 2}}
  - {{position: [0.3, 0.1, 0], radius: 0.1, number: 10}}
shots: [{{at: 0, speed: 0.75, aim: 70, offset: [0, 0.4]}}]
""")
    picture = render("table.yaml", "--frames", 3)
    for x, z in [(0, -0.4), (0.72, 0.37), (-0.72, -0.37)]:
        assert color_at(picture, x, z).max() < 60
    assert color_at(picture, 0.3, 0.3).min() > 100
    assert tinted(color_at(picture, 0.3, 0.48), "r", by=30)  # wood

    red = tinted(picture, "r", by=120)
    assert extent(red)[1] == pytest.approx(pixel_of(0, RADIUS - 0.35)[1], abs=2)
    # The 2 has left a trail into the side pocket, and is gone.
    assert tinted(around(picture, 0, 0.3), "b", by=40).any()
    assert tinted(around(picture, 0, 0.42, reach=9), "b").sum() < 10
    # The 10 has a blue stripe along x, on white, with black figures on a white disc.
    assert tinted(color_at(picture, 0.39, 0), "b")
    assert not tinted(color_at(picture, 0.32, -0.08), "b", by=30)
    disc = around(picture, 0.333, 0, reach=8)
    assert (disc.max(axis=-1) < 90).any() and (disc.min(axis=-1) > 200).any()


def test_dragging_back_strikes_and_a_scratch_gives_ball_in_hand(view):
    Path("table.yaml").write_text(TABLE + "balls: [{position: [0, 0, 0], color: [1, 0, 0]}]")
    window = view("table.yaml", "--overlays", "trails", "--backend", "cpu", frame=2)
    ball, behind = pixel_of(0, 0), pixel_of(0, -0.22)

    def has_trail(seen):
        return tinted(around(seen, 0, 0.2), "r").any()

    window.hold(ball, pixel_of(0.3, 0))
    window.press("Escape")
    window.xdotool("mouseup", 1)
    window.hold(ball, behind)
    window.press("Up", "Up")
    window.wait_to_see(lambda seen: dark(seen[:80, -150:]).mean() > 0.3)
    window.line_after(lambda: window.xdotool("mouseup", 1))
    (aim,) = re.findall(r"aim: (\S+), elevation: 0, offset: \[0, 0.2\]", window.stdout())
    assert float(aim) == pytest.approx(-90, abs=1) and window.stdout().count("\n") == 1

    # It runs on from --frames until the ball is down, and then waits.
    last = int(window.wait_for_title(r"paused at frame (?!2\))(\d+)")[1])
    window.wait_to_see(
        lambda seen: has_trail(seen) and tinted(around(seen, 0, 0, 9), "r").sum() < 40
    )
    window.click(pixel_of(-0.4, 0.1))
    window.wait_to_see(lambda seen: tinted(around(seen, -0.4, 0.1, reach=5), "r").any())
    window.press("Home")
    window.wait_to_see(
        lambda seen: not has_trail(seen) and tinted(around(seen, 0, 0, 5), "r").any()
    )

    # A ball that is moved makes a new future, in place of the shot.
    window.point(pixel_of(0.4, 0))
    window.press("m", "End")
    window.wait_for_frame(1)
    assert last > 10 and "error" not in window.stderr()
