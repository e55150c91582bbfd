"""The tests of the Python package, which a build leaves in python/ beside the command."""

import os
import sys
from pathlib import Path

import pytest

PACKAGES = Path(os.environ.get("BAIZE", "baize")).resolve().with_name("python")
HAS_PACKAGE = any(PACKAGES.glob("baize/libbaize_python.*"))
if HAS_PACKAGE:
    sys.path.insert(0, str(PACKAGES))


class Unbuilt(pytest.Module):
    def collect(self):
        required = os.environ.get("BAIZE_REQUIRE_PYTHON") == "1"
        (pytest.fail if required else pytest.skip)(
            f"there is no Python package in {PACKAGES}; a build with the sanitizers has none"
        )


def pytest_pycollect_makemodule(module_path, parent):
    return None if HAS_PACKAGE else Unbuilt.from_parent(parent, path=module_path)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Tests run in an empty folder, and the Pythons that they start find the package."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(PACKAGES), prepend=os.pathsep)


@pytest.fixture(params=["cpu", "opencl"])
def backend(request):
    """On the CPU each member has a world, and on OpenCL they share one."""
    if request.param == "opencl":
        request.getfixturevalue("opencl")
    return request.param
