"""The check of layers, cycles and folder sizes, on small made-up trees."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "scripts" / "check_layers.py"
HEADERS = [
    "host/include/baize/world.h",
    "host/base/text.h",
    "host/sim/step.h",
    "kernels/math/lanes.h",
]


def check_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True)


def check(root, source, include):
    return check_tree(root, {**dict.fromkeys(HEADERS, ""), source: f"\n#include {include}\n"})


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
        ("host/cli/a.c", '"../sim/step.h"'),
        ("host/scene/a.c", '"sim/step.h"'),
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


def defining(name, body):
    return f"int {name}(int first,\n      int second)\n{{\n    {body}\n}}\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.h": "", "a.c": '#include "b.h"\n', "b.h": '#include "a.h"\n'}, "includes"),
        ({"a.c": defining("one", "two(1, 2);"), "b.c": defining("two", "one(1, 2);")}, "calls two"),
        (
            {"a.h": "", "a.c": defining("one", "two(1, 2);")}
            | {"b.c": '#include "a.h"\n' + defining("two", "")},
            "calls two",
        ),
    ],
)
def test_a_cycle_is_named_with_its_reasons(tmp_path, files, reason):
    result = check_tree(tmp_path, {f"host/base/{name}": text for name, text in files.items()})
    assert result.returncode == 1
    assert result.stdout.startswith("a cycle: ")
    assert reason in result.stdout


def test_comments_strings_and_members_are_no_calls(tmp_path):
    body = '/* one(1) */ puts("one(1)"); ops->one(1);'
    files = {"host/base/a.c": defining("one", "two(1, 2);"), "host/base/b.c": defining("two", body)}
    assert check_tree(tmp_path, files).returncode == 0


@pytest.mark.parametrize(("count", "status"), [(30, 0), (31, 1)])
def test_a_folder_has_at_most_thirty_files(tmp_path, count, status):
    files = {f"kernels/math/part{n}.h": "" for n in range(count)}
    assert check_tree(tmp_path, files).returncode == status
