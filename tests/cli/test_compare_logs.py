"""`baize compare` on two hash logs."""

import re
from pathlib import Path

import pytest


@pytest.fixture
def log(baize, scene):
    """The text of a.log, which has frames 0 to 6."""
    baize("run", scene, "--backend", "cpu", "--hashes", "a.log")
    return Path("a.log").read_text()


def against(baize, text, status=0):
    Path("b.log").write_bytes(text.encode())
    return baize("compare", "a.log", "b.log", status=status)


def test_logs_of_cpu_and_opencl_are_equal(baize, scene, log, opencl):
    baize("run", scene, "--backend", "opencl", "--hashes", "b.log")
    result = baize("compare", "a.log", "b.log")
    assert re.search("cpu on .*opencl on ", result.stdout, re.DOTALL)
    assert result.stdout.endswith("Equal: the same bits in frames 0 to 6.\n")
    assert result.stderr == ""


def test_the_first_frame_that_differs_is_named(baize, log):
    changed = re.sub(r"(?m)^([35]) .*", r"\1 00000000000000ff", log)
    original = re.search(r"(?m)^3 (.*)", log)[1]
    expected = f"Different at frame 3: the state hash is {original} in a and 00000000000000ff in b"
    assert expected in against(baize, changed, status=1).stdout


@pytest.mark.parametrize("order", [("a.log", "b.log"), ("b.log", "a.log")])
def test_a_short_run_checks_the_start_of_a_long_one(baize, scene, log, order):
    baize("run", scene, "--backend", "cpu", "--hashes", "b.log", "--frames", 2)
    stdout = baize("compare", *order).stdout
    assert "the same bits in frames 0 to 2" in stdout
    assert "Not checked: frames 3 to 6, which only a.log has" in stdout


def test_a_cut_last_line_is_left_out(baize, log):
    result = against(baize, log[:-5])
    assert "b.log: the last line is cut short" in result.stderr
    assert "the same bits in frames 0 to 5" in result.stdout


def test_crlf_and_later_releases_header_keys_do_no_harm(baize, log):
    travelled = log.replace("scene:", "host: elsewhere\nscene:").replace("\n", "\r\n")
    assert "the same bits in frames 0 to 6" in against(baize, travelled).stdout


def test_different_versions_are_pointed_out(baize, log):
    result = against(baize, re.sub("version: .*", "version: 99.0", log))
    assert re.search("warning: .*different versions.* and 99.0", result.stderr)


@pytest.mark.parametrize(
    ("option", "message"),
    [("--set=drag=0.1", "different scenes"), ("--backend=reference", "b.log is in double")],
)
def test_logs_that_could_never_agree_are_refused(baize, scene, log, option, message):
    baize("run", scene, option, "--hashes", "b.log")
    assert message in baize.refuses("compare", "a.log", "b.log")


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"(?s).*", "", "b.log:1: neither a hash log"),
        (r"hashes 1", "hashes 2", "b.log:1: this hash log's format needs a newer baize"),
        (r"scene: .*\n", "", "b.log: the header has no 'scene' line"),
        (r"device: ", "device", "b.log:4: expected 'KEY: VALUE'"),
        (r"(?m)^\d .*\n", "", "b.log: holds no frames"),
        (r"(?m)^2 .*\n", "", "b.log:10: expected frame 2 "),
        (r"(?m)^2 .", "2 x", "b.log:10: expected frame 2 "),
    ],
)
def test_a_damaged_log_is_refused(baize, log, pattern, replacement, message):
    Path("b.log").write_text(re.sub(pattern, replacement, log))
    assert message in baize.refuses("compare", "a.log", "b.log")


def test_a_missing_log_is_named(baize, log):
    assert "b.log: cannot read: No such file" in baize.refuses("compare", "a.log", "b.log")
