"""Whatever ends a run, its last checkpoint opens and its finished frames can be read."""

import random
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from outputs import files, read_json

OUTPUTS = (
    "--out a.npy --out a.pc2 --out a.usda --out ply/%d.ply --balls-out a.csv --hashes a.log"
    " --events a.jsonl --backend cpu"
).split()
SAVING = ["--checkpoint=a.ckpt", "--checkpoint-every=3"]


def saved_frame(path="a.ckpt"):
    return struct.unpack_from("<I", Path(path).read_bytes(), 24)[0] if Path(path).exists() else -1


def assert_as_if_never_stopped(baize, scene, folder, frames):
    resume = ["run", scene.resolve(), *OUTPUTS, *SAVING, "--frames", frames]
    baize(*resume, "--resume=a.ckpt", cwd=folder)
    Path("whole").mkdir()
    baize(*resume, cwd="whole")
    stopped, whole = files(folder), files("whole")
    assert [name for name in stopped | whole if stopped.get(name) != whole.get(name)] == []


def test_kills_at_random_moments_lose_nothing(baize, scene, usd_points, monkeypatch):
    scene = scene.resolve()
    Path("killed").mkdir()
    chance = random.Random(1)
    with monkeypatch.context() as inside:
        inside.chdir("killed")
        for _ in range(25):
            before = saved_frame()
            arguments = [*OUTPUTS, *SAVING, "--frames=20000"] + ["--resume=a.ckpt"] * (before >= 0)
            process = baize.start(
                "run", scene, *arguments, until=lambda b=before: saved_frame() > b
            )
            time.sleep(chance.uniform(0, 0.01))
            baize.stop(process, signal.SIGKILL)
            assert process.returncode == -signal.SIGKILL
            frames, usd = np.load("a.npy"), usd_points("a.usda")
            both = min(len(frames), len(usd))
            assert both > saved_frame()
            assert np.array_equal(frames[:both], usd[:both])
    assert_as_if_never_stopped(baize, scene, "killed", len(frames) + 5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_frame_that_it_finishes(baize, scene, number):
    arguments = ["--frames=100000", "--out=a.npy", "--checkpoint=a.ckpt", "--report=a.json"]
    process = baize.start("run", scene, *arguments, until=Path("a.npy").exists)
    assert saved_frame() == -1
    _, stderr = baize.stop(process, number)
    assert saved_frame() == len(np.load("a.npy")) - 1
    assert f"Frame {saved_frame()} is saved; add --resume a.ckpt" in stderr


def test_a_checkpoint_that_does_not_fit_leaves_the_one_before(baize, scene):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    baize("run", scene, "--frames=2", "--checkpoint=a.ckpt")
    before = Path("a.ckpt").read_bytes()
    result = baize("run", scene, *SAVING, "--resume=a.ckpt", status=3, preexec_fn=limit_files)
    assert "a.ckpt: cannot write" in result.stderr
    assert files(".").keys() == {"a.ckpt", "scene.yaml"}
    assert Path("a.ckpt").read_bytes() == before


@pytest.fixture
def small_disk(baize):
    """The folder `disk`, on a file system of 8 MiB."""
    Path("disk").mkdir()
    if subprocess.run(
        "mount -t tmpfs -o size=8m tmpfs disk".split(), capture_output=True
    ).returncode:
        pytest.skip("a small file system cannot be mounted here")
    folder = Path("disk").resolve()
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_disk_that_fills_up_loses_nothing(baize, scene, small_disk, usd_points, monkeypatch):
    scene = scene.resolve()
    with monkeypatch.context() as inside:
        inside.chdir(small_disk)
        arguments = ["run", scene, *OUTPUTS, *SAVING, "--frames=400"]
        process = baize.start(*arguments, until=lambda: saved_frame() > 0)
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(OSError, match="No space"):
            Path("ballast").write_bytes(bytes(8 << 20))
        _, stderr = baize.stop(process, signal.SIGCONT)
        assert process.returncode == 3
        assert "No space left on device" in stderr
        assert len(np.load("a.npy")) > saved_frame() < len(usd_points("a.usda"))
        Path("ballast").unlink()
    assert_as_if_never_stopped(baize, scene, small_disk, 400)


def test_a_state_that_is_not_finite_keeps_the_last_good_checkpoint(baize, scene):
    absurd = ["--set=fps=0.01", "--set=gravity=[1e6, 1e6, 1e6]", "--set=solver.substeps=1"]
    run = ["run", scene, *absurd, "--set=cloths.0.self_collision=false", "--backend=cpu"]
    saving = ["--checkpoint=a.ckpt", "--checkpoint-every=1", "--report=a.json"]
    baize(*run, *saving, "--frames=100000", "--hashes=a.log", status=3)
    report = read_json("a.json")
    assert (report["outcome"], report["frames"]) == ("failed", saved_frame())
    baize(*run, "--resume=a.ckpt", "--frames", saved_frame(), "--hashes=b.log")
    assert Path("b.log").read_text().split()[-1] == Path("a.log").read_text().split()[-1]
