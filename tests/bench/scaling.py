#!/usr/bin/python3
"""Times baize against itself: as threads are added, as a sheet grows, in fabric, and asleep.

The runs that are compared take turns, so that a noisy machine slows them alike. The exit status is
1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from common import ROOT, find_program, new_parser

Result = dict[str, Any]
COST = "ns_per_particle_substep"


def bench(options: argparse.Namespace, **settings: object) -> Result:
    settings = {"backend": "cpu", "threads": options.threads, **settings}
    command = [str(options.baize), "bench", "--json", "--no-peaks"]
    command += [f"--{key}={value}" for key, value in settings.items()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    result: Result = json.loads(output)
    return result | {"peak": usage.ru_maxrss * 1024 / result["size"] ** 2}


def side_by_side(options: argparse.Namespace) -> float:
    """The cost that two processes reach together: the best that this machine's two cores allow."""
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(lambda _: bench(options, frames=20, threads=1), range(2))
        return 1 / sum(1 / float(run[COST]) for run in runs)


def sleeping_drape(options: argparse.Namespace) -> tuple[float, float]:
    """ms a frame once all of it sleeps, and in its first second."""
    command = [str(options.baize), "run", str(ROOT / "scenes" / "drape.yaml"), "--backend=cpu"]
    command += [f"--threads={options.threads}", "--hashes=/dev/stdout", "--frames=600"]
    settings = ["solver.sleep=true", "drag=4", "cloths.0.grid.particles=[128, 128]"]
    with subprocess.Popen(
        [*command, *(f"--set={setting}" for setting in settings)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout is not None
        ends = [1000 * time.perf_counter() for line in process.stdout if line[:1].isdigit()]
    return (ends[600] - ends[540]) / 60, (ends[60] - ends[0]) / 60


def one_round(options: argparse.Namespace) -> list[tuple[str, float, float, float, bool]]:
    """Rows of a name, two figures, a target for their ratio, and whether that is a floor."""
    one = bench(options, frames=20, threads=1)[COST]
    two = bench(options, frames=20, threads=2)[COST]
    apart = side_by_side(options)
    base = bench(options, frames=20)[COST]
    crowded = bench(options, frames=20, threads=4 * options.threads)[COST]
    fabric = bench(options, frames=4, scene="fabric")[COST]
    large = bench(options, size=2048)[COST]
    million = bench(options, size=1024, frames=1)
    return [
        ("ns a particle's substep, on one thread and on two", one, two, 1.8, True),
        ("The same on two threads, and in two processes of one", two, apart, 1.11, False),
        ("The same with four threads a core, and with one", crowded, base, 1.5, False),
        ("The same at 2048² and at 256²", large, base, 1.3, False),
        ("The same in the default fabric, and in rigid springs", fabric, base, 2, False),
        (
            "ms at 1024², to set up and for a frame",
            million["setup_ms"],
            million["ms_per_frame"],
            3,
            False,
        ),
        ("ms a frame of a drape, asleep and moving", *sleeping_drape(options), 0.2, False),
        ("Bytes a particle at 1024²: the process's peak, and 400", million["peak"], 400, 1, False),
    ]


def main() -> int:
    parser = new_parser(__doc__, rounds=3)
    options = parser.parse_args()
    options.baize = find_program(parser, options.baize)
    print("| what is measured | first | second | ratio | target |\n|---|---|---|---|---|")
    missed = False
    for rounds in zip(*(one_round(options) for _ in range(options.rounds)), strict=True):
        name, _, _, target, is_floor = rounds[0]
        first, second = (statistics.median(row[k] for row in rounds) for k in (1, 2))
        ratio = statistics.median(row[1] / row[2] for row in rounds)
        is_met = ratio >= target if is_floor else ratio <= target
        missed |= not is_met
        verdict = f"at {'least' if is_floor else 'most'} {target}{'' if is_met else ': **missed**'}"
        print(f"| {name} | {first:.1f} | {second:.1f} | {ratio:.2f} | {verdict} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
