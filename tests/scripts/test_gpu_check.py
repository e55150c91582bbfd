"""tests/gpu-check, packed and unpacked, with only bash and coreutils on the PATH."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[1] / "gpu-check"
TOOLS = (
    "bash basename cat cp date dirname mkdir mktemp mv nice readlink realpath rm sleep"
    " sort tail timeout"
)
# PoCL links each kernel that it compiles.
DRIVERS_TOOLS = "ld"
SCENE = """\
frames: 3
solver: {substeps: 12}
cloths:
  - grid: {particles: [9, 7]}
    velocity: [1, 0, 0]
    self_collision: false
    material: {springs: {structural: rigid, shear: 2, bend: 1}}
"""
REPORT = Path("gpu-check.md")


@pytest.fixture(scope="module")
def unpacked(baize_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    archive = folder / "check.tar.gz"
    subprocess.run([CHECK, "--build", Path(baize_path).parent, "--pack", archive], check=True)
    assert archive.stat().st_size < 25e6
    subprocess.run(["tar", "-xzf", archive, "-C", folder], check=True)
    (folder / "bin").mkdir()
    for name in [*TOOLS.split(), DRIVERS_TOOLS]:
        (folder / "bin" / name).symlink_to(shutil.which(name))
    return folder


@pytest.fixture
def start(baize, unpacked, tmp_path):
    """Starts the check in a process group of its own, with more time than any test needs."""
    Path("small.yaml").write_text(SCENE)
    Path("endless.yaml").write_text(SCENE.replace("frames: 3", "frames: 100000000"))
    cache = os.environ.get("XDG_CACHE_HOME", unpacked / "cache")
    started = []

    def run(*arguments, only="small.yaml", env=None):
        command = [unpacked / "baize-gpu-check/tests/gpu-check", "--budget", "100000"]
        command += ["--cache", cache, "--jobs", "small.yaml", "--only", only, *arguments]
        env = {**os.environ, "PATH": str(unpacked / "bin"), "TMPDIR": str(tmp_path), **(env or {})}
        env = {name: value for name, value in env.items() if value is not None}
        started.append(
            subprocess.Popen(
                command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True
            )
        )
        return started[-1]

    yield run
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def finish(process, status):
    """What it said. The pipe closes only once every process that the check started has ended."""
    said = process.communicate(timeout=600)[1]
    assert process.returncode == status, said + report()
    assert "command not found" not in said
    return said


def report():
    return REPORT.read_text() if REPORT.exists() else ""


def row(name):
    return next((line for line in report().splitlines() if line.startswith(f"| {name} |")), "")


def test_without_a_driver_it_gives_the_remedy_and_runs_nothing(start, no_opencl):
    said = finish(start(env=no_opencl), status=2)
    assert "no OpenCL driver" in said
    assert "NVIDIA_DRIVER_CAPABILITIES" in said
    assert not REPORT.exists()


@pytest.mark.parametrize(
    ("option", "value"),
    [("--budget", "3m"), ("--jobs", "missing"), ("--only", "missing"), ("--report", "missing/a")],
)
def test_a_bad_option_is_named(start, option, value):
    assert option in finish(start(option, value), status=2)


def test_nvidias_library_is_found_without_an_icd_file(start, opencl, tmp_path):
    """PoCL stands in for it, and looks for its own files beside the name that it is loaded by."""
    pocl = next(Path("/usr/lib").glob("*/libpocl.so.2"), None) or pytest.skip("no PoCL")
    folder = tmp_path / pocl.parent.relative_to("/usr")
    folder.mkdir(parents=True)
    (folder / "libnvidia-opencl.so.1").symlink_to(pocl)
    (folder / "pocl").symlink_to(pocl.with_name("pocl"))
    Path("share").symlink_to("/usr/share")
    env = {"OCL_ICD_VENDORS": None, "OPENCL_VENDOR_PATH": "none", "LD_LIBRARY_PATH": str(folder)}
    finish(start(env=env), status=0)
    assert "\nFinished after " in report()
    assert "| equal to frame 3 |" in row("small.yaml")


@pytest.mark.parametrize(
    ("kill", "number", "status", "word"),
    [(os.killpg, signal.SIGKILL, -9, "Unfinished"), (os.kill, signal.SIGTERM, 143, "Stopped")],
)
def test_killed_halfway_it_leaves_what_it_found(baize, start, opencl, kill, number, status, word):
    process = start("--jobs", "endless.yaml", only="small.yaml endless.yaml")
    baize.wait(process, lambda: "| unfinished | unfinished |" in row("endless.yaml"))
    baize.wait(process, lambda: "| equal " in row("small.yaml"))
    kill(process.pid, number)
    finish(process, status)
    assert f"\n{word} " in report()
    assert "\nopencl:0: " in report()
    assert "| equal to frame 3 |" in row("small.yaml")
    assert "| collide_and_advance | 60 |" in report().split("## Kernels of small.yaml")[1]


def test_a_wrong_bit_is_reported_with_its_kernel(start, opencl, baize_path):
    layer = Path(baize_path).parent / "tests" / "libflip_bit.so"
    fault = "collide_and_advance 2 11 move 192 9"
    finish(start(env={"OPENCL_LAYERS": str(layer), "FLIP_BIT": fault}), status=1)
    assert "| **DIFFERENT** at frame 2 |" in row("small.yaml")
    assert "frame 2, substep 11, kernel collide_and_advance" in report()


def test_a_job_that_fails_is_reported_and_the_next_is_run(start, opencl):
    Path("bad.yaml").write_text("clothes: []\n")
    Path("after.yaml").write_text(SCENE)
    finish(start("--jobs", "bad.yaml", "--jobs", "after.yaml", only="bad.yaml after.yaml"), 1)
    assert "**FAILED**" in row("bad.yaml")
    assert "clothes" in report()
    assert "| equal to frame 3 |" in row("after.yaml")
