#!/usr/bin/python3
"""Times baize against Jolt and Bullet at equal accuracy, on the scenes of `baize bench`.

Each solver gets the fewest substeps that keep mean stretch within 1%. baize gets more if it needs
them for a worst edge no worse than Jolt's. They then run in turn, so that a noisy machine slows all
alike. Bullet is slow, so it is timed only in its search.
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
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from common import ROOT, find_program, new_parser
from peer_builds import build_bullet, build_jolt

FRAMES = 120
MEAN_STRETCH = 0.01
TARGETS = {
    ("hang", "cpu"): 5,
    ("drape", "cpu"): 5,
    ("mesh", "cpu"): 2.5,
    ("hang", "opencl"): 3,
    ("drape", "opencl"): 3,
}
# The search starts at these fractions of the size. It gives up on the worst edge at this multiple.
GUESSES = {"hang": 0.156, "drape": 0.14, "mesh": 0.16}
MAX_EXTRA = 2.5
DOCS = ROOT / "docs"


@dataclass(frozen=True)
class Run:
    substeps: int
    ms_per_frame: float
    mean: float
    worst: float


Solver = Callable[[int], Run]


@dataclass
class Row:
    scene: str
    name: str
    solver: Solver
    run: Run
    target: float = 0
    is_as_accurate: bool = True
    times: list[float] = field(default_factory=list)
    speeds: list[float] = field(default_factory=list)  # over Jolt's, in each round

    @property
    def speed(self) -> float:
        return statistics.median(self.speeds)

    @property
    def is_met(self) -> bool:
        return self.speed >= self.target and self.is_as_accurate

    def __str__(self) -> str:
        cells = [self.scene, self.name, str(self.run.substeps)]
        cells += [f"{self.run.mean:.2%}", f"{self.run.worst:.0%}"]
        cells += [f"{statistics.median(self.times):.1f}", f"{self.speed:.2f}"]
        return f"| {' | '.join(cells)} |"


def measure(command: list[object], threads: int) -> Run:
    words = [str(word) for word in command]
    env = {**os.environ, "POCL_MAX_PTHREAD_COUNT": str(threads)}
    done = subprocess.run(words, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed: {done.stderr}")
    result = json.loads(done.stdout)
    stretch = result["stretch"]
    run = Run(result["substeps"], result["ms_per_frame"], stretch["mean"], stretch["max"])
    print(Path(words[0]).name, *words[1:], "->", run, file=sys.stderr)
    return run


def peer(program: Path, scene: str, options: argparse.Namespace) -> Solver:
    threads = options.threads
    return lambda n: measure([program, scene, options.size, n, threads, FRAMES], threads)


def baize(backend: str, scene: str, options: argparse.Namespace) -> Solver:
    command = [options.baize, "bench", "--json", "--no-peaks"]
    command += [f"--scene={scene}", f"--size={options.size}"]
    command += [f"--backend={backend}", f"--threads={options.threads}", f"--frames={FRAMES}"]
    return lambda n: measure([*command, f"--substeps={n}"], options.threads)


def cheapest(solver: Solver, guess: float) -> Run:
    """Stretch falls about as the square of the substeps."""
    run = cache(solver)
    best = run(max(2, round(guess)))
    while not 0.9 < best.mean / MEAN_STRETCH < 1.1 and run.cache_info().misses < 3:
        nearer = run(math.ceil(best.substeps * math.sqrt(best.mean / MEAN_STRETCH)))
        if nearer == best or nearer.substeps <= 2:
            break
        best = nearer
    while best.mean > MEAN_STRETCH:
        best = run(best.substeps + 1)
    while best.substeps > 1 and (fewer := run(best.substeps - 1)).mean <= MEAN_STRETCH:
        best = fewer
    return best


def as_accurate(solver: Solver, fewest: Run, worst: float) -> Run:
    """The worst edge is chaotic, so this takes strides. It returns `fewest` if none will do."""
    run = fewest
    while run.worst > worst or run.mean > MEAN_STRETCH:
        substeps = math.ceil(1.15 * run.substeps)
        if substeps > MAX_EXTRA * fewest.substeps:
            return fewest
        run = solver(substeps)
    return run


def try_scene(scene: str, peers: dict[str, Path], options: argparse.Namespace) -> list[Row]:
    guess = GUESSES[scene] * options.size
    solver = peer(peers["Jolt"], scene, options)
    jolt = Row(scene, "Jolt", solver, cheapest(solver, guess))
    rows = [jolt]
    on_cpu = baize("cpu", scene, options)
    fewest = cheapest(on_cpu, guess)
    run = as_accurate(on_cpu, fewest, jolt.run.worst)
    for backend in ("cpu", "opencl"):
        solver = baize(backend, scene, options)
        target = TARGETS.get((scene, backend), 0)
        rows += [
            Row(scene, f"baize, `{backend}`", solver, run, target, run.worst <= jolt.run.worst)
        ]
    if run != fewest:
        rows += [Row(scene, "baize, `cpu`, by the mean alone", on_cpu, fewest)]
    for _ in range(options.rounds):
        for row in rows:
            row.times.append(row.solver(row.run.substeps).ms_per_frame)
            row.speeds.append(jolt.times[-1] / row.times[-1])
    if scene in options.bullet:
        solver = peer(peers["Bullet"], scene, options)
        run = cheapest(solver, guess / 2)
        speed = statistics.median(jolt.times) / run.ms_per_frame
        rows += [Row(scene, "Bullet", solver, run, times=[run.ms_per_frame], speeds=[speed])]
    return rows


def plot(rows: list[Row]) -> str:
    """Bars of speed, in SVG."""
    scale = 380 / max(row.speed for row in rows)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{22 * len(rows) + 40}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="280" y="18">Speed, as a multiple of Jolt\'s</text>',
    ]
    for index, row in enumerate(rows):
        y, width = 30 + 22 * index, scale * row.speed
        colour = "#1b7f5a" if "baize" in row.name else "#8a8a8a"
        label = f"{row.scene}: {row.name.replace('`', '')}"
        lines += [
            f'<text x="272" y="{y + 13}" text-anchor="end">{label}</text>',
            f'<rect x="280" y="{y}" width="{width:.1f}" height="17" fill="{colour}"/>',
            f'<text x="{286 + width:.1f}" y="{y + 13}">{row.speed:.2f}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])


def main() -> int:
    parser = new_parser(__doc__, rounds=3)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--scenes", nargs="+", choices=list(GUESSES), default=list(GUESSES))
    parser.add_argument("--bullet", nargs="*", choices=list(GUESSES), default=["hang"])
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "peers")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    options = parser.parse_args()
    options.baize = find_program(parser, options.baize)
    folder = options.build.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    peers = {"Jolt": build_jolt(folder)} | (
        {"Bullet": build_bullet(folder)} if options.bullet else {}
    )
    rows = [row for scene in options.scenes for row in try_scene(scene, peers, options)]
    head = "| scene | solver | substeps | mean stretch | worst edge | ms a frame | speed |"
    table = "\n".join([head, "|---" * 7 + "|", *map(str, rows)]) + "\n"
    print(table, end="")
    if options.write:
        page = DOCS / "performance.md"
        page.write_text(re.sub(r"\| scene \| solver .*\n(\|.*\n)+", table, page.read_text()))
        (DOCS / "images" / "speed.svg").write_text(plot(rows))
    for row in rows:
        if not row.is_met:
            print(f"{row.scene}, {row.name}: missed {row.target:g} times Jolt at its accuracy")
    return 0 if all(row.is_met for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
