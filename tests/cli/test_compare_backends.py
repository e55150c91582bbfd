"""`baize compare SCENE`: two back ends side by side."""

import re
import signal
from pathlib import Path

import numpy as np
from outputs import read_json


def table(stdout):
    return np.array(re.findall(r"^ +(\d+) +(\S+) +(\S+)", stdout, re.MULTILINE), dtype=float)


def read_csv(path):
    return np.loadtxt(path, delimiter=",", skiprows=1)


def test_the_default_is_cpu_against_opencl_bit_for_bit(baize, scene, opencl):
    stdout = baize("compare", scene).stdout
    assert re.match(r"a: cpu .*\nb: opencl ", stdout)
    assert table(stdout).tolist() == [[frame, 0, 0] for frame in range(7)]
    baize("run", scene, "--backend", "cpu", "--report", "a.json")
    state_hash = read_json("a.json")["state_hash"]
    assert f"Equal: the same bits in frames 0 to 6 (state hash {state_hash})" in stdout


def test_each_side_has_its_own_settings(baize, scene):
    sides = ["--a", "cpu,threads=1,simd=portable", "--b", "cpu", "--threads", 3]
    a, b = baize("compare", scene, *sides, "--frames", 2).stdout.splitlines()[:2]
    assert "portable, 1 thread" in a
    assert "3 threads" in b


def test_the_tolerance_decides_between_float_and_double(baize, scene):
    pair = ["compare", scene, "--b", "reference", "--frames", 30]
    within = baize(*pair, "--tolerance", 0.01, "--csv", "gap.csv")
    assert "Within 0.01 m in frames 0 to 30" in within.stdout
    gaps = read_csv("gap.csv")
    np.testing.assert_allclose(table(within.stdout), gaps, rtol=1e-5)  # six digits are printed
    assert 0 < gaps[-1, 2] < gaps[-1, 1]

    tolerance = gaps[:, 1].max() * 0.7
    beyond = baize(*pair, "--tolerance", tolerance, status=1)
    assert f"Different at frame {np.argmax(gaps[:, 1] > tolerance)}: " in beyond.stdout
    assert len(table(beyond.stdout)) == 31
    assert "Different at frame" in baize(*pair, status=1).stdout


def test_balls_count_in_the_distance(baize):
    Path("ball.yaml").write_text("{frames: 30, balls: [{velocity: [3.3, 0.7, 0]}]}")
    stdout = baize("compare", "ball.yaml", "--b", "reference", "--csv", "gap.csv", status=1).stdout
    assert re.search(r"Different at frame \d+: ball 0 is ", stdout)
    ends = []
    for backend in ("cpu", "reference"):
        baize("run", "ball.yaml", "--backend", backend, "--balls-out", "ball.csv")
        ends.append(np.loadtxt("ball.csv", delimiter=",", skiprows=1, usecols=(3, 4, 5))[-1])
    distance = np.linalg.norm(ends[0] - ends[1])
    # The balls' CSV has twelve digits.
    np.testing.assert_allclose(read_csv("gap.csv")[-1], [30, distance, distance], atol=3e-11)


def test_an_interrupted_comparison_gives_its_verdict_and_plot_so_far(baize, scene):
    def some_rows():
        return Path("gap.csv").exists() and Path("gap.csv").read_text().count("\n") > 3

    endless = ["--frames=100000", "--set=solver.substeps=2000", "--csv=gap.csv", "--plot=gap.svg"]
    process = baize.start("compare", scene, "--b=cpu", *endless, until=some_rows)
    stdout, _ = baize.stop(process, signal.SIGINT)
    assert process.returncode == 130
    last = len(read_csv("gap.csv")) - 1
    assert f"Stopped by SIGINT after frame {last} of 100000.\nEqual: " in stdout
    assert Path("gap.svg").read_text().endswith("</svg>\n")
