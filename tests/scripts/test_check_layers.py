"""The layering check, on small made-up trees."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "scripts" / "check_layers.py"
HEADERS = ["host/include/baize/world.h", "host/base/text.h", "host/sim/step.h", "kernels/math/lanes.h"]


def check(root, source, include):
    for name, text in [*((header, "") for header in HEADERS), (source, f"\n#include {include}\n")]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("source", "include"),
    [
        ("host/cli/a.c", '"baize/world.h"'),
        ("host/cli/a.c", "<stdio.h>"),
        ("host/io/a.c", '"sim/step.h"'),
        ("host/backend/cpu/a.c", '"kernels/math/lanes.h"'),
        ("kernels/a.cl", '"kernels/math/lanes.h"'),
    ],
)
def test_includes_that_point_down_pass(tmp_path, source, include):
    result = check(tmp_path, source, include)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(
    ("source", "include"),
    [
        ("host/cli/a.c", '"../base/text.h"'),
        ("host/model/a.c", '"sim/step.h"'),
        ("host/backend/cpu/a.c", "<sim/step.h>"),
        ("host/io/a.c", '"kernels/math/lanes.h"'),
        ("host/include/baize/a.h", '"base/text.h"'),
        ("kernels/a.cl", '"baize/world.h"'),
        ("viewer/draw/a.c", '"sim/step.h"'),
    ],
)
def test_includes_that_point_up_are_named(tmp_path, source, include):
    result = check(tmp_path, source, include)
    assert result.returncode == 1
    assert result.stdout.startswith(f"{source}:2: ")


def test_a_new_folder_must_be_given_a_place(tmp_path):
    result = check(tmp_path, "host/extra/a.c", "<stdio.h>")
    assert result.returncode == 1
    assert "is in no layer" in result.stdout
