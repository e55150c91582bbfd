#!/usr/bin/env python3
"""Fits a fabric's stretch and bend stiffness to a recorded drape. See docs/fitting.md.

A level strip is clamped in two places. Stretch sets how far its span sags, and bend sets how far
its ends droop.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import baize
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Floats = NDArray[np.float64]

# In metres along the strip, from its middle.
CLAMP_FROM, CLAMP_TO, END = 0.25, 0.27, 0.31
CELL = 0.0025
# Finite differences change a stiffness by 2%, which moves the markers far more than rounding does.
LOG_STEP = 0.02


def make_scene(density: float, stretch: float, bend: float, cell: float) -> baize.Scene:
    clamps = [(-CLAMP_TO, -CLAMP_FROM), (CLAMP_FROM, CLAMP_TO)]
    strip = {
        # The strip's shape is the same across its width, so two rows are enough.
        "grid": {"size": [2 * END, 0.02], "particles": [round(2 * END / cell) + 1, 2]},
        "material": {"density": density, "stretch": stretch, "bend": bend},
        "pins": [{"box": [[left, -1, -1], [right, 1, 1]]} for left, right in clamps],
        "self_collision": False,
    }
    # Drag brings it to rest within 40 frames, and has no effect on the shape at rest.
    return baize.Scene.from_dict({"drag": 30, "cloths": [strip]})


def drape(density: float, fabrics: Floats, places: Floats, cell: float = CELL) -> Floats:
    """The x and y of markers at these places, for each (stretch, bend): (fabrics, markers, 2)."""
    batch = baize.Batch([make_scene(density, stretch, bend, cell) for stretch, bend in fabrics])
    batch.step(40)
    rows = batch.positions.reshape(len(fabrics), 2, -1, 3)[:, 0, :, :2]
    flat = np.linspace(-END, END, rows.shape[1])
    return np.array([[np.interp(places, flat, axis) for axis in row.T] for row in rows]).swapaxes(
        1, 2
    )


def fit(density: float, recording: Floats, guess: Floats) -> tuple[Floats, Floats, float]:
    """Returns stretch and bend, their relative standard errors, and the RMS residual in metres."""
    places, seen = recording[:, 0], recording[:, 1:]

    # The unknowns are logarithms, so that both have one scale and stay positive.
    def residuals(logs: Floats) -> Floats:
        """In millimetres, with a row for each row of `logs`."""
        misses = drape(density, guess * np.exp(logs), places) - seen
        return 1000 * misses.reshape(len(logs), -1)

    def jacobian(logs: Floats) -> Floats:
        steps = LOG_STEP * np.eye(2)
        above, below = np.split(residuals(logs + np.vstack([steps, -steps])), 2)
        return np.transpose(above - below) / (2 * LOG_STEP)

    reach = np.log(100)
    result = least_squares(
        lambda logs: residuals(logs[None])[0],
        [0, 0],
        jacobian,
        (-reach, reach),
        ftol=1e-4,
        xtol=1e-4,
    )
    if not result.success or np.max(np.abs(result.x)) > 0.99 * reach:
        sys.exit("no fabric near the guess fits: check the recording's units, and --density")
    variance = np.sum(result.fun**2) / (result.fun.size - 2)
    errors = np.sqrt(variance * np.diag(np.linalg.inv(result.jac.T @ result.jac)))
    return guess * np.exp(result.x), errors, np.sqrt(variance) / 1000


def synthesize(density: float, fabric: Floats, seed: int) -> Floats:
    """Markers as a camera would see them, with 0.5 mm of noise, on a mesh finer than the fit's."""
    ends = np.linspace(CLAMP_TO + 0.01, END, 7)
    places = np.repeat(np.concatenate([-ends[::-1], np.linspace(-0.2, 0.2, 11), ends]), 2)
    seen = drape(density, fabric[None], places, CELL / 2)[0]
    return np.column_stack([places, np.random.default_rng(seed).normal(seen, 0.0005)])


def read_recording(path: Path) -> Floats:
    recording = np.loadtxt(path, delimiter=",", ndmin=2)
    if recording.shape[1] != 3 or not np.all(np.abs(recording) <= END + 0.01):
        raise ValueError("each line must be place,x,y in metres from the middle of the strip")
    distances = np.abs(recording[:, 0])
    if not (np.any(distances < CLAMP_FROM) and np.any(distances > CLAMP_TO)):
        raise ValueError("it needs markers both between the clamps and beyond them")
    return recording


def positive(text: str) -> float:
    if not 0 < float(text) < np.inf:
        raise ValueError(text)
    return float(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    pair: dict[str, Any] = {"type": positive, "nargs": 2, "metavar": ("STRETCH", "BEND")}
    parser.add_argument("recording", type=Path, help="a CSV file of place,x,y in metres")
    parser.add_argument("--density", type=positive, required=True, help="in kg/m^2")
    parser.add_argument("--guess", **pair, default=[1000, 2e-6], help="in N/m and N m")
    parser.add_argument("--synthesize", **pair, help="write a new recording of this fabric instead")
    parser.add_argument("--seed", type=int, default=0, help="of that recording's noise")
    options = parser.parse_args()
    try:
        if options.synthesize:
            made = synthesize(options.density, np.array(options.synthesize), options.seed)
            with options.recording.open("x") as file:
                np.savetxt(file, made, "%.5f", ",", header="place,x,y")
            return
        recording = read_recording(options.recording)
    except (OSError, ValueError) as error:
        parser.error(f"{options.recording}: {error}")
    (stretch, bend), errors, residual = fit(options.density, recording, np.array(options.guess))
    print(f"stretch: {stretch:.4g}  # N/m, standard error {errors[0]:.1%}")
    print(f"bend: {bend:.3e}  # N m, standard error {errors[1]:.1%}")
    print(f"# The markers' RMS residual is {1000 * residual:.2f} mm.")


if __name__ == "__main__":
    main()
