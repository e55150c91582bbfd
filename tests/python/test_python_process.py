"""Threads, signals, forks, terminals and missing libraries."""

import os
import pty
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import baize
import numpy as np
import pytest
from baize import _core, _progress
from python_scenes import python, stepped, towel


@pytest.fixture
def interrupt(monkeypatch):
    """interrupt(n) makes each call into C one substep long, and sends SIGINT after the nth."""

    def arm(calls):
        def count(*_):
            nonlocal calls
            calls -= 1
            if calls == 0:
                signal.raise_signal(signal.SIGINT)

        monkeypatch.setattr(_core, "SLICE", 0)
        monkeypatch.setattr(_progress.Progress, "count", count)
        return pytest.raises(KeyboardInterrupt)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield arm
    signal.signal(signal.SIGINT, handler)


def test_ctrl_c_stops_a_frame_or_a_preroll_that_would_take_hours():
    python("""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        big = scene.replace({"cloths.0.grid.particles": [64, 64], "solver.substeps": 100000})
        world = baize.World(big.replace({"fps": 0.1}), "cpu", threads=1)
        for work in (world.step, lambda: world.reset(big.replace({"preroll": 100}))):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                work()
            except KeyboardInterrupt:
                assert world.frame == 0 and world.scene.fps == 0.1
            else:
                raise AssertionError
    """)


def test_an_interrupted_run_keeps_its_bits(interrupt):
    expected = stepped(towel(), 4).state_hash()
    world = stepped(towel(), 1)
    with interrupt(5):
        world.step(3)
    assert world.frame == 1 and np.isfinite(world.positions).all()
    with pytest.raises(baize.StateError, match=r"step\(\) to finish"):
        world.snapshot()
    world.step(3)
    assert world.state_hash() == expected


@pytest.mark.parametrize("members", [None, [0]])
def test_an_interrupted_batch_can_be_reset(interrupt, members):
    batch = baize.Batch([towel()] * 2, "cpu")
    with interrupt(5):
        batch.step()
    batch.reset(members)
    batch.snapshot()
    batch.step(2)
    assert batch.frames.tolist() == [2, 3 if members else 2]
    for member in batch:
        assert np.array_equal(member.positions, stepped(towel(), member.frame).positions)


def test_a_step_releases_the_gil(monkeypatch):
    """With switching off, another thread can run only while this one has let go of the GIL."""
    world, go, frames = stepped(towel(), 0), threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), frames.append(len(steps))))
    steps, interval = [], sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        while not frames and len(steps) < 10000:
            steps.append(world.step())
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert frames[0] < 10000


def test_threads_take_turns_even_with_close():
    world = baize.World(towel(), "cpu")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (world.step(), world.positions, world.snapshot()), range(12)))
        assert world.state_hash() == stepped(towel(), 12).state_hash()

        def use(job):
            with pytest.raises(baize.StateError):
                while True:
                    job()
                    time.sleep(0.001)

        jobs = [world.step, lambda: world.reset(towel()), lambda: world.velocities]
        running = [pool.submit(use, job) for job in jobs]
        time.sleep(0.05)
        world.close()
        assert [each.result() for each in running] == [None] * 3


def test_no_reset_comes_within_the_opening_of_a_gripper(monkeypatch):
    wide, narrow = (towel(grippers=[{"max_opening": width}]) for width in (0.05, 0.04))
    world, command = stepped(wide, 0), baize.Gripper.command
    other = threading.Thread(target=world.reset, args=[narrow])

    def command_late(*arguments):
        other.start()
        other.join(0.2)
        command(*arguments)

    monkeypatch.setattr(baize.Gripper, "command", command_late)
    world.gripper().open()
    other.join()
    assert world.gripper().opening == pytest.approx(0.04)


def test_a_forked_child_makes_its_own_worlds_and_exit_leaves_a_daemon_stepping():
    python("""
        import os, sys, threading, time, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        idle, busy = baize.Batch([scene] * 2, "cpu", threads=2), baize.World(scene, "cpu")
        threading.Thread(target=busy.step, args=(10**9,), daemon=True).start()
        time.sleep(0.05)
        if (child := os.fork()) == 0:
            for inherited in (idle, busy):
                try:
                    inherited.step()
                except baize.StateError as error:
                    assert "forked" in str(error)
                else:
                    raise AssertionError
            busy.close()
            del idle, inherited
            baize.World(scene, "cpu").step()
            sys.exit()
        assert os.waitpid(child, 0)[1] == 0
        idle.step()
    """)


def test_a_forked_child_is_refused_its_parents_opencl(opencl):
    python(f"""
        import os
        assert len(baize.devices()) == {len(opencl)}
        if (child := os.fork()) == 0:
            try:
                baize.World(scene, "opencl")
            except baize.DeviceError as error:
                os._exit("forked" not in str(error))
            os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
    """)


def test_the_cpu_needs_no_opencl():
    Path("libOpenCL.so.1").touch()  # The system's loader stops at this, and fails.
    code = """
        assert baize.devices() == []
        big = scene.replace({"cloths.0.grid.particles": [200, 200]})
        assert baize.World(big).info.backend == "cpu"
        try:
            baize.World(scene, "opencl")
        except baize.DeviceError as error:
            print(error)
    """
    result = python(code, env={**os.environ, "LD_LIBRARY_PATH": os.getcwd()})
    assert "OpenCL is not installed" in result.stdout


def test_progress_shows_only_on_a_terminal_and_only_for_long_work(monkeypatch, capsys):
    def shown(**options):
        reader, writer = pty.openpty()
        with open(reader, "rb", 0) as screen, open(writer, "w") as terminal:
            with monkeypatch.context() as patch:
                patch.setattr(sys, "stderr", terminal)
                stepped(towel(preroll=0.02), 2, **options)
            print("$", end="", file=terminal, flush=True)
            text = ""
            while not text.endswith("$"):
                text += screen.read(4096).decode()
            return text[:-1]

    monkeypatch.setattr(_progress, "DELAY", 1000)
    assert shown() == ""
    monkeypatch.setattr(_progress, "DELAY", 1e-3)
    monkeypatch.setattr(_progress.time, "monotonic", iter(range(10**6)).__next__)
    text = shown()
    assert "preroll frame 1 of 2" in text and "frame 2 of 2" in text
    assert text.endswith("  \r") and "\n" not in text
    assert shown(progress=False) == ""
    stepped(towel(), 2)
    assert capsys.readouterr() == ("", "")
