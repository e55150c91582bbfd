#!/usr/bin/env python3
"""Times baize against Jolt on the hanging sheet, at equal accuracy, and measures its memory.

Each solver gets the fewest substeps that keep mean stretch within 1%; baize's worst stretch must
also be no more than Jolt's. The two then run in turn, so that a noisy machine slows both alike.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import find_program, new_parser

FRAMES = 120
MEAN_STRETCH = 0.01
SPEED_TARGET = 2.5
BYTES_TARGET = 400
LARGE_SIZE = 1024


@dataclass(frozen=True)
class Run:
    substeps: int
    ms_per_frame: float
    mean_stretch: float
    max_stretch: float


def run_jolt(options: argparse.Namespace, substeps: int) -> Run:
    command = [options.jolt, "hang", options.size, substeps, 1, 0, options.threads, FRAMES]
    output = subprocess.check_output(
        [str(word) for word in command], env={**os.environ, "COLOR": "1"}, text=True
    )
    fields = {key: float(value) for key, value in re.findall(r"(\S+)=(\S+)", output)}
    return Run(substeps, fields["wall"], fields["mean%"] / 100, fields["max%"] / 100)


def bench_command(options: argparse.Namespace, **settings: object) -> list[str]:
    flags = [f"--{name}={value}" for name, value in settings.items() if value is not None]
    return [str(options.baize), "bench", "--json", "--scene=hang", *flags]


def run_baize(options: argparse.Namespace, substeps: int) -> Run:
    command = bench_command(
        options,
        backend="cpu",
        size=options.size,
        substeps=substeps,
        frames=FRAMES,
        threads=options.threads,
        simd=options.simd,
    )
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    stretch = result["stretch"]
    return Run(substeps, result["ms_per_frame"], stretch["mean"], stretch["max"])


def cheapest(run: Callable[[int], Run], guess: int, max_stretch: float = math.inf) -> Run:
    """The run with the fewest substeps that is accurate enough. Stretch falls as their square."""

    def is_accurate(result: Run) -> bool:
        return result.mean_stretch <= MEAN_STRETCH and result.max_stretch <= max_stretch

    best = run(math.ceil(guess * math.sqrt(run(guess).mean_stretch / MEAN_STRETCH)))
    while not is_accurate(best):
        best = run(best.substeps + 1)
    while best.substeps > 1 and is_accurate(fewer := run(best.substeps - 1)):
        best = fewer
    return best


def compare_speed(options: argparse.Namespace) -> bool:
    guess = max(2, options.size * 40 // 256)
    jolt = cheapest(lambda substeps: run_jolt(options, substeps), guess)
    baize = cheapest(lambda substeps: run_baize(options, substeps), guess, jolt.max_stretch)
    rounds = [
        (run_jolt(options, jolt.substeps), run_baize(options, baize.substeps))
        for _ in range(options.rounds)
    ]
    print(f"hang, {options.size} x {options.size}, {FRAMES} frames, threads: {options.threads}")
    for name, runs in zip(("Jolt", "baize"), zip(*rounds, strict=True), strict=True):
        print(
            f"  {name:5} {runs[0].substeps:4} substeps, stretch {runs[0].mean_stretch:.3%} mean and"
            f" {runs[0].max_stretch:.1%} max,"
            f" {statistics.median(run.ms_per_frame for run in runs):.1f} ms a frame"
        )
    ratios = sorted(theirs.ms_per_frame / ours.ms_per_frame for theirs, ours in rounds)
    ratio = statistics.median(ratios)
    print(
        f"  baize is {ratio:.2f} times as fast (median of {len(ratios)} rounds, {ratios[0]:.2f} to"
        f" {ratios[-1]:.2f}); the target is {SPEED_TARGET}"
    )
    return ratio >= SPEED_TARGET


def peak_bytes_per_particle(options: argparse.Namespace, backend: str) -> float:
    """Of the whole process, set-up included."""
    command = bench_command(options, backend=backend, size=LARGE_SIZE, frames=2)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    result = json.loads(output)
    peak = usage.ru_maxrss * 1024 / LARGE_SIZE**2
    print(
        f"  {backend:6} {result['substeps']} substeps, {result['ms_per_frame']:.0f} ms a frame,"
        f" bytes a particle: {result['bytes_per_particle']:.0f} in buffers, {peak:.0f} at the peak"
    )
    return float(peak)


def check_memory(options: argparse.Namespace) -> bool:
    print(f"{LARGE_SIZE} x {LARGE_SIZE}; cpu must peak under {BYTES_TARGET} bytes a particle")
    peak = peak_bytes_per_particle(options, "cpu")
    peak_bytes_per_particle(options, "opencl")
    return peak < BYTES_TARGET


def main() -> int:
    parser = new_parser(__doc__, rounds=5)
    parser.add_argument("jolt", type=Path, help="the Jolt driver; see docs/performance.md")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--simd", help="as for baize (default: the fastest)")
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    options.jolt = find_program(parser, options.jolt)
    options.baize = find_program(parser, options.baize)
    met = [compare_speed(options), options.speed_only or check_memory(options)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
