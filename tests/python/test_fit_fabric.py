"""examples/fit_fabric.py, on its own recordings and on drapes that baize had no part in."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_bvp

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "fit_fabric.py"
HALF_SPAN, CLAMP_END, OVERHANG = 0.25, 0.27, 0.04


def run(*arguments):
    command = [sys.executable, EXAMPLE, "drape.csv", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def fitted(*arguments):
    result = run(*arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return [float(value) for value in re.findall(r"^\w+: (\S+)", result.stdout, re.MULTILINE)]


def elastica(density, stretch, bend, places):
    """x and y of an extensible heavy elastica. In each part, s is 0 where no weight is carried."""
    weight = 9.81 * density

    def slopes(s, state, pull=(0,)):
        _, _, angle, curvature = state
        cos, sin = np.cos(angle), np.sin(angle)
        length = 1 + (pull[0] * cos + weight * s * sin) / stretch
        shear = pull[0] * sin - weight * s * cos
        return [length * cos, length * sin, curvature, length * shear / bend]

    def solve(s, ends, angle=0, **unknowns):
        start = [s, 0 * s, angle + 0 * s, 0 * s]
        solution = solve_bvp(slopes, ends, s, start, max_nodes=9000, **unknowns)
        assert solution.success
        return solution.sol

    span = solve(
        np.linspace(0, HALF_SPAN, 400),
        lambda middle, clamp, _: [middle[0], middle[2], clamp[0] - HALF_SPAN, *clamp[1:3]],
        p=[(stretch * (weight * HALF_SPAN) ** 2 / 6) ** (1 / 3)],
    )
    end = solve(
        np.linspace(-OVERHANG, 0, 100),
        lambda clamp, tip: [clamp[0] - CLAMP_END, *clamp[1:3], tip[3]],
        angle=-1,  # From level, a limp end can converge on an unstable shape that curls back.
    )
    points = [span(s) if s < HALF_SPAN else end(s - CLAMP_END - OVERHANG) for s in abs(places)]
    x, y, _, _ = np.transpose(points)
    return np.column_stack([np.sign(places) * x, y])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("density", "truth", "guess"),
    [(0.32, [900, 4e-5], [200, 1e-5]), (0.19, [25, 5e-6], [100, 2e-5])],
    ids=["denim", "knit"],
)
def test_it_recovers_the_fabric_of_a_noisy_elastica(density, truth, guess):
    ends = np.linspace(0.279, 0.309, 7)
    places = np.repeat([*-ends, *np.linspace(-0.21, 0.21, 11), *ends], 2)
    seen = np.random.default_rng(1).normal(elastica(density, *truth, places), 0.0005)
    np.savetxt("drape.csv", np.column_stack([places, seen]), delimiter=",")
    assert fitted("--density", density, "--guess", *guess) == pytest.approx(truth, rel=0.1)


@pytest.mark.slow
def test_it_recovers_the_fabric_of_its_own_recording():
    assert run("--density", 0.235, "--synthesize", 97, 1.1e-5).returncode == 0
    assert fitted("--density", 0.235) == pytest.approx([97, 1.1e-5], rel=0.1)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("0,0,-25\n310,299,-25\n", "in metres"), ("0,0,-0.025\n0.1,0.1,-0.02\n", "beyond them")],
    ids=["millimetres", "no ends"],
)
def test_a_recording_that_cannot_be_fitted_is_refused(text, complaint):
    Path("drape.csv").write_text(text)
    result = run("--density", 0.15)
    assert result.returncode == 2
    assert complaint in result.stderr


def test_a_recording_is_never_overwritten():
    Path("drape.csv").write_text("measured")
    assert run("--density", 0.15, "--synthesize", 100, 1e-6).returncode == 2
    assert Path("drape.csv").read_text() == "measured"
