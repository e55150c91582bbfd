"""The viewer's help, and what it says to bad input or on a machine that cannot draw."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
RENDER = ("render", "sheet.yaml", "--size", "32x32", "--frames", 0, "--out")


@pytest.mark.parametrize("command", ["view", "render"])
def test_the_help_agrees_with_the_parser_and_the_manual(baize, command):
    text = baize("help", command).stdout
    assert text.startswith(f"Usage: baize {command}")
    assert max(map(len, text.splitlines())) <= 80
    for example in text.split("Examples:\n")[1].splitlines():
        assert "'--the-end'" in baize.refuses(*shlex.split(example)[1:], "--the-end")
    options = re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)
    assert "--sharing" in options
    manual = (DOCS / "viewer.md").read_text() + (DOCS / "command-line.md").read_text()
    assert [name for name in options if not re.search(f"`{name}[ `]", manual)] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("view", "view needs a scene file"),
        ("view absent.yaml", "absent.yaml"),
        ("view sheet.yaml --set fps=0", "fps"),
        ("view sheet.yaml --size 640", "use WIDTHxHEIGHT"),
        ("view sheet.yaml --size 640x0", "use WIDTHxHEIGHT"),
        ("view sheet.yaml --sharing fast", "use copy, mapped, gl or auto"),
        ("view sheet.yaml --overlays pins,hats", "has no 'hats'"),
        ("view sheet.yaml --color-by distance", "only with --compare"),
        ("view sheet.yaml --color-by speed --color-range 0", "--color-range is '0'"),
        ("view sheet.yaml --color-range 1", "needs --color-by"),
        ("view sheet.yaml --compare cpu", "--compare needs two values"),
        ("view sheet.yaml --compare cpu cuda", "unknown back end 'cuda'"),
        ("view sheet.yaml --compare cpu cpu --backend cpu", "--backend does not apply"),
        ("view sheet.yaml --play two.npy --color-by tile", "saved frames hold neither"),
        ("view sheet.yaml --play sheet.yaml", "sheet.yaml"),
        ("view sheet.yaml --play two.npy --set cloths=[]", "81 vertices and the scene has 0"),
        ("view sheet.yaml --set cloths.0.texture=absent.png", "cannot open the texture"),
        ("view sheet.yaml --set cloths.0.texture=two.npy", "use PNG, JPEG"),
        ("render sheet.yaml", "render needs --out"),
        ("render sheet.yaml --out a.jpg", "use FILE.png"),
        ("render sheet.yaml --out %d.mp4", "use FILE.png"),
        ("render sheet.yaml --out a.png --every 2", "--every does not apply"),
        ("render sheet.yaml --out a.png --play two.npy --frames 2", "ends at frame 1"),
    ],
)
def test_a_mistake_gets_a_message_and_status_2(baize, sheet, line, message):
    np.save("two.npy", np.zeros((2, 81, 3), np.float32))
    assert message in baize.refuses(*line.split())


def test_a_picture_never_replaces_a_texture(baize, sheet):
    Image.new("RGB", (2, 2)).save("1.png")
    before = Path("1.png").read_bytes()
    for out in ("1.png", "%d.png"):
        result = baize(*RENDER, out, "--frames", 1, "--set", "cloths.0.texture=1.png", status=2)
        assert "an input of the scene" in result.stderr
    assert Path("1.png").read_bytes() == before


@pytest.mark.parametrize("name", ["full.png", "full.mp4"])
def test_a_full_disk_is_a_failure(baize, sheet, name):
    Path(name).symlink_to("/dev/full")
    assert f"baize: error: {name}: " in baize(*RENDER, name, status=3).stderr


def test_a_film_without_ffmpeg_says_so_and_touches_nothing(baize, sheet):
    Path("film.mp4").write_text("old")
    assert "cannot run ffmpeg" in baize(*RENDER, "film.mp4", env={"PATH": "."}, status=3).stderr
    assert Path("film.mp4").read_text() == "old"


def test_no_display_points_to_render(baize, sheet):
    message = baize.refuses("view", sheet, status=3)
    assert "there is no display" in message
    assert "baize render" in message


def test_an_old_or_missing_opengl_is_named(baize, sheet, desktop):
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    for message in [
        baize.refuses("view", sheet, env={**desktop.env, **old}, status=3),
        baize.refuses(*RENDER, "a.png", env=old, status=3),
        baize.refuses(*RENDER, "a.png", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}, status=3),
    ]:
        assert "needs OpenGL 3.3" in message
        assert "libgl1-mesa-dri" in message


def test_a_back_end_that_is_not_there_closes_the_window(baize, sheet, desktop, no_opencl):
    env = {**desktop.env, **no_opencl}
    assert "OpenCL" in baize.refuses("view", sheet, "--backend", "opencl", env=env, status=3)
