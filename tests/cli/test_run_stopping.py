"""A run that is stopped, killed or fails leaves files that can be read."""

import resource
import signal
import struct
from pathlib import Path

import numpy as np
import pytest
from outputs import read_json

OUTPUTS = "--out a.npy --out a.pc2 --balls-out a.csv --hashes a.log --report a.json".split()
# Minutes of work, in output that is small enough to pass the check for disk space.
ENDLESS = ["--backend=cpu", "--frames=100000", "--set=solver.substeps=2000"]


def logged_frames():
    log = Path("a.log")
    return sum(line[:1].isdigit() for line in log.read_text().splitlines()) if log.exists() else 0


def frame_counts():
    """How many frames each output holds, after checking that the cloth's two files agree."""
    npy = np.load("a.npy")
    pc2 = Path("a.pc2").read_bytes()
    (pc2_count,) = struct.unpack("<i", pc2[28:32])
    shared = npy[:pc2_count].tobytes()
    assert pc2[32 : 32 + len(shared)] == shared
    rows = Path("a.csv").read_text().splitlines()[1:]
    assert all(row.endswith(",airborne") for row in rows)
    return [len(npy), pc2_count, len(rows) // 2, logged_frames()]


def report():
    return read_json("a.json")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_finishes_the_frame_and_writes_the_report(baize, scene, number):
    process = baize.start("run", scene, *ENDLESS, *OUTPUTS, until=lambda: logged_frames() > 2)
    _, stderr = baize.stop(process, number)
    assert process.returncode == 128 + number
    ended = report()
    assert (ended["outcome"], ended["signal"]) == ("interrupted", number.name)
    assert 2 <= ended["frames"] < ended["frames_requested"]
    assert frame_counts() == [ended["frames"] + 1] * 4
    assert Path("a.log").read_text().split()[-1] == ended["state_hash"]
    assert f"Stopped by {number.name} after frame {ended['frames']} of 100000" in stderr


def test_a_signal_is_caught_on_opencl_too(baize, scene, opencl):
    """A driver's compiler installs signal handlers of its own."""
    arguments = ["--backend=opencl", "--frames=100000", *OUTPUTS]
    process = baize.start("run", scene, *arguments, until=lambda: logged_frames() > 2)
    baize.stop(process, signal.SIGINT)
    assert process.returncode == 130
    assert frame_counts() == [report()["frames"] + 1] * 4


def test_nohup_is_respected(baize, scene):
    def as_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    arguments = ["run", scene, *ENDLESS, *OUTPUTS]
    process = baize.start(*arguments, until=lambda: logged_frames() > 0, preexec_fn=as_nohup)
    process.send_signal(signal.SIGHUP)
    before = logged_frames()
    baize.wait(process, until=lambda: logged_frames() > before + 5)
    baize.stop(process, signal.SIGTERM)
    assert report()["signal"] == "SIGTERM"


def test_a_killed_run_leaves_whole_frames_and_no_stale_report(baize, scene):
    Path("a.json").write_text('{"outcome": "finished"}')
    process = baize.start("run", scene, *ENDLESS, *OUTPUTS, until=lambda: logged_frames() > 3)
    baize.stop(process, signal.SIGKILL)
    counts = frame_counts()
    assert 4 <= min(counts) >= max(counts) - 1
    assert (report()["outcome"], report()["state_hash"]) == ("unfinished", None)
    baize("run", scene, *ENDLESS, "--frames", counts[0] - 1, "--out", "again.npy")
    np.testing.assert_array_equal(np.load("a.npy"), np.load("again.npy"))


def test_a_write_that_fails_midway_is_reported_and_keeps_the_frames_so_far(baize, scene):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    arguments = ["--backend=cpu", "--frames=50", "--out=a.npy", "--report=a.json"]
    result = baize("run", scene, *arguments, status=3, preexec_fn=limit_files)
    ended = report()
    assert ended["outcome"] == "failed"
    assert "a.npy" in ended["error"]
    assert result.stderr.endswith(f"baize: error: {ended['error']}\n")
    assert result.stderr.count("error") == 1
    assert 0 < len(np.load("a.npy")) == ended["frames"] < 50


@pytest.mark.parametrize("option", ["--balls-out", "--forces-out", "--hashes", "--report"])
def test_a_full_disk_under_a_text_file_fails_the_run(baize, scene, option):
    result = baize("run", scene, option, "/dev/full", status=3)
    assert "error: /dev/full: cannot write: No space left on device" in result.stderr


def test_a_state_that_is_not_finite_fails_the_run_and_is_not_written(baize, scene):
    absurd = ["--set=fps=0.01", "--set=gravity=[1e6, 1e6, 1e6]", "--set=solver.substeps=1"]
    arguments = [scene, *absurd, "--set=cloths.0.self_collision=false", "--frames=100000"]
    result = baize("run", *arguments, "--backend=cpu", "--out=a.npy", "--report=a.json", status=3)
    ended = report()
    assert ended["outcome"] == "failed"
    assert f"finite in frame {ended['frames'] + 1}" in ended["error"]
    assert result.stderr.endswith(f"baize: error: {ended['error']}\n")
    frames = np.load("a.npy")
    assert len(frames) == ended["frames"] + 1
    assert np.isfinite(frames).all()
    # Two back ends that fail alike do not differ: the scene is at fault.
    assert ended["error"] in baize("compare", *arguments, "--b=cpu", status=3).stderr
