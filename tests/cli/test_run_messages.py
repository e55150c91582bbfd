"""What `baize run` tells the person watching, and how it picks a back end."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress

import pytest
from outputs import read_json


def report_of(baize, scene, *arguments, **options):
    baize("run", scene, *arguments, "--report", "report.json", **options)
    return read_json("report.json")


def on_terminal(baize, *arguments, columns):
    """What baize writes to standard error when that is a terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = subprocess.Popen([baize.path, *map(str, arguments)], stderr=theirs)
    os.close(theirs)
    text = b""
    with suppress(OSError):  # Linux reports the end of a pty as an error.
        while chunk := os.read(ours, 4096):
            text += chunk
    os.close(ours)
    assert process.wait() == 0
    return text.decode().replace("\r\n", "\n")


def test_a_run_says_where_it_runs_and_how_large_its_output_is(baize, scene):
    result = baize("run", scene, "--out", "a.npy", "--report", "a.json")
    report = read_json("a.json")
    assert result.stdout == ""
    assert f"{report['backend']} ({report['layout']}) on {report['device']}" in result.stderr
    assert f"{report['substeps']} a frame, set by {report['substeps_reason']}" in result.stderr
    assert f"a.npy, 7 frames, about {os.path.getsize('a.npy') / 1000:.1f} kB" in result.stderr


def test_a_run_without_outputs_says_so_and_writes_nothing(baize, scene):
    assert "no frames are kept" in baize("run", scene).stderr
    assert os.listdir() == ["scene.yaml"]


def test_a_terminal_gets_a_bar_with_the_time_left_which_is_then_wiped(baize, scene):
    text = on_terminal(baize, "run", scene, columns=80)
    assert re.match(r"\rSetting up.*\r {79}\rScene: ", text)
    assert re.search(r"\r\[#+-+\] +16%  frame 1/6  \d+:\d\d left", text)
    assert re.search(r"\r {79}\rFinished 6 frames[^\r]*$", text)


def test_the_bar_never_wraps_on_a_narrow_terminal(baize, scene):
    parts = on_terminal(baize, "run", scene, columns=30).split("\r")
    drawn = [part for part in parts if "\n" not in part]
    assert any("frame 1/6" in line for line in drawn)
    assert max(map(len, drawn)) < 30


def test_a_pipe_gets_no_bar(baize, scene):
    result = subprocess.run([baize.path, "run", scene], capture_output=True, check=True)
    assert b"\r" not in result.stderr
    assert b"left" not in result.stderr


def test_auto_takes_the_cpu_when_there_is_no_opencl(baize, scene, no_opencl):
    assert report_of(baize, scene, env=no_opencl)["backend"] == "cpu"


def test_settings_after_the_back_end_win_over_options(baize, scene):
    options = ["--threads", 3, "--simd", "portable"]
    assert report_of(baize, scene, "--backend", "cpu", *options)["threads"] == 3
    report = report_of(baize, scene, "--backend", "cpu,threads=2", *options)
    assert report["threads"] == 2
    assert "portable" in report["layout"]


def test_an_option_without_effect_is_pointed_out(baize, scene):
    result = baize("run", scene, "--backend", "reference", "--shape", "gpu")
    assert "warning: --shape has no effect on reference" in result.stderr


@pytest.mark.parametrize(
    "choice", ["--backend opencl:0", "--backend opencl --device 0", "--device 0"]
)
def test_a_device_is_chosen_by_number(baize, scene, opencl, choice):
    report = report_of(baize, scene, *choice.split(), "--frames", 0)
    assert report["backend"] == "opencl"
    assert opencl[0].startswith(f"opencl:0: {report['device']}\n")


@pytest.mark.slow
def test_a_device_is_chosen_by_name_and_given_a_shape(baize, scene, opencl):
    platform = re.search("platform +(.*)", opencl[0])[1].split()[0]
    report = report_of(baize, scene, "--backend", f"opencl:{platform},shape=gpu", "--frames", 0)
    assert (report["backend"], report["layout"]) == ("opencl", "gpu shape")
