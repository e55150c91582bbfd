"""scripts/setup.sh on a pretend machine, whose package tools only write down their arguments."""

import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "scripts" / "setup.sh"


@pytest.fixture
def machine(tmp_path):
    def call(command, *, installed=(), user=0, sudo=True, devices=""):
        log = tmp_path / "log"
        log.touch()
        tools = {
            "apt-get": f'echo "apt-get $*" >>"{log}"; echo chatter',
            "dpkg-query": f'case " {" ".join(installed)} " in *" $3 "*) echo installed;; '
            "*) echo not-installed;; esac",
            "id": f"echo {user}",
            "clinfo": f"echo '{devices}'",
            **({"sudo": f'echo sudo >>"{log}"; exec "$@"'} if sudo else {}),
        }
        for name, body in tools.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        for name in ("bash", "dirname", "env"):
            (tmp_path / name).symlink_to(shutil.which(name))
        result = subprocess.run(
            ["bash", "-euc", f'source "{SETUP}"; {command}'],
            env={"PATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert result.stdout == ""
        return result, log.read_text().splitlines()

    return call


def test_only_missing_packages_are_installed_and_named(machine):
    result, calls = machine("install_packages one two three", installed=["two"])
    assert "Installing with apt-get: one three" in result.stderr
    assert calls[-1].endswith("install --no-install-recommends one three")
    assert "sudo" not in calls


def test_apt_is_left_alone_when_nothing_is_missing(machine):
    result, calls = machine("install_packages one", installed=["one"], user=1000)
    assert (result.returncode, result.stderr, calls) == (0, "", [])


def test_a_user_who_is_not_root_goes_through_sudo(machine):
    result, calls = machine("install_packages one", user=1000)
    assert "sudo apt-get" in result.stderr
    assert calls[-2] == "sudo"
    assert calls[-1].endswith(" one")


def test_without_sudo_the_user_is_told_what_to_run(machine):
    result, calls = machine("install_packages one", user=1000, sudo=False)
    assert (result.returncode, calls) == (1, [])
    assert "apt-get install one" in result.stderr


def test_a_bare_machine_gets_a_compiler_and_build_tools(machine):
    _, calls = machine("install_build_packages extra")
    assert {"gcc", "make", "cmake", "pkg-config", "libyaml-dev", "extra"} <= set(calls[-1].split())


def test_pocl_is_installed_where_a_platform_has_no_device(machine):
    _, calls = machine("install_opencl_device", devices="Platform #0: Clover")
    assert calls[-1].endswith(" pocl-opencl-icd")


def test_pocl_is_not_installed_beside_a_device(machine):
    result, calls = machine("install_opencl_device", devices="Platform #0: X\n `-- Device #0: Y")
    assert (result.returncode, calls) == (0, [])
