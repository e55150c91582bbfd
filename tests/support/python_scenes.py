"""What the tests of the Python package share."""

import subprocess
import sys
import textwrap

import baize

TOWEL = {
    "frames": 6,
    "cloths": [
        {
            "name": "towel",
            "grid": {"size": [0.3, 0.3], "particles": [8, 8]},
            "translate": [0, 0.11, 0],
            "material": "cotton",
        }
    ],
    "colliders": [
        {"name": "ball", "sphere": {"radius": 0.1}},
        {"name": "floor", "plane": {"point": [0, -0.1, 0]}},
    ],
}


def towel(**changes):
    """The scene TOWEL. In the name of a change, __ stands for a dot."""
    scene = baize.Scene.from_dict(TOWEL)
    return scene.replace({key.replace("__", "."): value for key, value in changes.items()})


def stepped(scene, frames, **options):
    world = baize.World(scene, "cpu", threads=1, **options)
    world.step(frames)
    return world


def python(code, **options):
    """Runs code in a new interpreter, with `baize` and `scene`, and checks that it ends well."""
    start = f"import baize\nscene = baize.Scene.from_dict({TOWEL!r})\n"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command = [sys.executable, "-c", start + textwrap.dedent(code)]
    result = subprocess.run(command, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stderr
    return result
