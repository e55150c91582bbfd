#!/usr/bin/env python3
"""Times self-collision: against the same scenes without it, as cloth grows, and against Blender.

The sheet is 1 m square, in the default fabric, and a quarter of a cell thick. The parts are:

  apart    It hangs by two corners and swings, or falls freely. Nothing touches.
  pile     It is dropped edge first on a floor. Ten frames are timed, once 1.5 s have formed a pile.
  growth   Time per particle and substep, in a fine pile over a coarse one. To form the fine pile
           takes hours, so unless --outright is given, both sheets are cut into 16 strips that start
           on top of each other.
  blender  The same frames of the pile that Blender's cloth forms. Blender is slow, and runs once.

Runs with and without self-collision take turns, so that a noisy machine slows both alike. The exit
status is 1 if a target is missed.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from common import ROOT, find_program, new_parser

PLAYER = Path(__file__).with_name("blender_pile.py")
COUNTER = ROOT.parent / "shared" / "tools" / "crossings.py"
FPS = 60
APART_FRAMES = 30
FORMING_FRAMES = 90
TIMED_FRAMES = 10
STRIPS = 16
APART_TARGET = 1.5
PILE_TARGET = 5
GROWTH_TARGET = 1.5
BLENDER_TARGET = 10

Scene = dict[str, Any]


@dataclass(frozen=True)
class Run:
    ms_per_frame: float
    substeps: int
    particles: int
    crossings: int  # at the end

    @property
    def ns_per_particle_substep(self) -> float:
        return 1e6 * self.ms_per_frame / (self.substeps * self.particles)


@dataclass(frozen=True)
class Row:
    """One line of the table. Each round gives a figure and what it is held against."""

    name: str
    unit: str
    rounds: list[tuple[float, float]]
    target: str
    meets: Callable[[float], bool]
    note: str

    @property
    def ratios(self) -> list[float]:
        return sorted(figure / base for figure, base in self.rounds)

    @property
    def is_met(self) -> bool:
        return self.meets(statistics.median(self.ratios))

    def __str__(self) -> str:
        figures = [statistics.median(side) for side in zip(*self.rounds, strict=True)]
        ratios = self.ratios
        cells = [
            self.name,
            *(f"{figure:.1f} {self.unit}" for figure in figures),
            f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
            self.target if self.is_met else f"{self.target}: **missed**",
            self.note,
        ]
        return f"| {' | '.join(cells)} |"


def thickness(size: int) -> float:
    return 0.25 / (size - 1)


def sheet(size: int, collides: bool, **keys: object) -> Scene:
    material = {
        "density": 0.2,
        "stretch": 200,
        "shear": 20,
        "bend": 1e-5,
        "friction": 0.5,
        "thickness": thickness(size),
    }
    grid = {"size": [1, 1], "particles": [size, size]}
    return {"grid": grid, "material": material, "self_collision": collides, **keys}


def hanging(size: int, collides: bool) -> Scene:
    cloth = sheet(size, collides, rotate=[80, 0, 0], pins=[{"vertices": [0, size - 1]}])
    return {"frames": APART_FRAMES, "drag": 1, "cloths": [cloth]}


def falling(size: int, collides: bool) -> Scene:
    return {"frames": APART_FRAMES, "cloths": [sheet(size, collides, rotate=[88, 0, 3])]}


def pile(size: int, collides: bool) -> Scene:
    return {
        "frames": FORMING_FRAMES + TIMED_FRAMES,
        "drag": 1,
        "cloths": [sheet(size, collides, rotate=[88, 0, 3], translate=[0, 0.545, 0])],
        "colliders": [{"plane": {"point": [0, 0, 0], "normal": [0, 1, 0]}, "friction": 0.5}],
    }


def strips(size: int) -> Scene:
    """Every particle touches from the start, and no two layers line up."""
    cell = 1 / (size - 1)
    grid = {"size": [1, (size // STRIPS - 1) * cell], "particles": [size, size // STRIPS]}
    places = [
        [k % 3 * cell / 3, (k + 0.5) * thickness(size), k % 5 * cell / 5] for k in range(STRIPS)
    ]
    cloths = [sheet(size, True, translate=place) | {"grid": grid} for place in places]
    return pile(size, True) | {"frames": 2 + TIMED_FRAMES, "cloths": cloths}


@dataclass
class Bench:
    options: argparse.Namespace
    folder: Path
    piles: dict[int, list[Run]] = field(default_factory=dict)  # with self-collision, by size
    warnings: set[str] = field(default_factory=set)

    def command(self, scene: Scene, *flags: str) -> list[str]:
        options = self.options
        path = self.folder / "scene.json"
        path.write_text(json.dumps({"fps": FPS, **scene}))
        command = [str(options.baize), "run", str(path), "--backend=cpu", *flags]
        command += [f"--simd={options.simd}"] if options.simd else []
        return [*command, f"--threads={options.threads}"]

    def run(self, scene: Scene, timed: int) -> Run:
        """Times the last frames, by when their hashes arrive."""
        report_path = self.folder / "report.json"
        command = self.command(scene, "--hashes=/dev/stdout", f"--report={report_path}")
        with (
            (self.folder / "errors.txt").open("w+") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process,
        ):
            assert process.stdout is not None
            ends = [1000 * time.perf_counter() for line in process.stdout if line[:1].isdigit()]
            if process.wait() != 0:
                errors.seek(0)
                sys.exit(errors.read())
        report = json.loads(report_path.read_text())
        self.warnings.update(report["warnings"])
        # The report has the time of stepping alone. The rest, such as hashing, is the same in
        # every frame.
        rest = (ends[-1] - ends[0]) / report["frames"] - report["ms_per_frame"]
        ms = (ends[-1] - ends[-1 - timed]) / timed - rest
        return Run(ms, report["substeps"], report["particles"], report["crossings"]["end"])

    def in_turns(self, scene: Callable[[int, bool], Scene], timed: int) -> list[tuple[Run, Run]]:
        """With self-collision, and without."""
        size = self.options.size
        return [
            (self.run(scene(size, True), timed), self.run(scene(size, False), timed))
            for _ in range(self.options.rounds)
        ]

    def pile_runs(self, size: int) -> list[Run]:
        if size not in self.piles:
            rounds = range(self.options.rounds)
            self.piles[size] = [self.run(pile(size, True), TIMED_FRAMES) for _ in rounds]
        return self.piles[size]


def cost_row(name: str, rounds: list[tuple[Run, Run]], target: float) -> Row:
    on, off = rounds[0]
    return Row(
        f"a frame {name}, with and without",
        "ms",
        [(on.ms_per_frame, off.ms_per_frame) for on, off in rounds],
        f"at most {target}",
        lambda ratio: ratio <= target,
        f"{on.substeps} and {off.substeps} substeps; {on.crossings} and {off.crossings} crossings",
    )


def measure_apart(bench: Bench) -> Iterator[Row]:
    for name, scene in [("hanging", hanging), ("falling", falling)]:
        rounds = bench.in_turns(scene, APART_FRAMES)
        yield cost_row(f"{name} at {bench.options.size}²", rounds, APART_TARGET)


def measure_pile(bench: Bench) -> Iterator[Row]:
    rounds = bench.in_turns(pile, TIMED_FRAMES)
    bench.piles[bench.options.size] = [on for on, _ in rounds]
    yield cost_row(f"in the pile at {bench.options.size}²", rounds, PILE_TARGET)


def measure_growth(bench: Bench) -> Iterator[Row]:
    options = bench.options
    if options.outright:
        smalls = bench.pile_runs(options.size)
        large = bench.run(pile(options.large_size, True), TIMED_FRAMES)
    else:
        smalls = [bench.run(strips(options.size), TIMED_FRAMES) for _ in range(options.rounds)]
        large = bench.run(strips(options.large_size), TIMED_FRAMES)
    yield Row(
        f"a particle's substep in {'the pile' if options.outright else 'a pile of strips'},"
        f" at {options.large_size}² and {options.size}²",
        "ns",
        [(large.ns_per_particle_substep, small.ns_per_particle_substep) for small in smalls],
        f"under {GROWTH_TARGET}",
        lambda ratio: ratio < GROWTH_TARGET,
        f"{large.substeps} and {smalls[0].substeps} substeps;"
        f" {large.crossings} and {smalls[0].crossings} crossings",
    )


def run_blender(bench: Bench, end: Path) -> float:
    """Returns ms a frame, and leaves the pile in `end`."""
    options = bench.options
    scene = pile(options.blender_size, True)
    start = str(bench.folder / "sheet%d.obj")
    subprocess.run(
        bench.command(scene, "--frames=0", f"--out={start}"), capture_output=True, check=True
    )
    command = [options.blender, "--background", "--factory-startup", "--threads", options.threads]
    command += ["--python-exit-code", 1, "--python", PLAYER, "--", start % 0, end]
    command += [thickness(options.blender_size), FPS, scene["frames"]]
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    times = re.findall(r"^frame \d+ ms (\S+)$", result.stdout, re.MULTILINE)
    return statistics.mean(float(ms) for ms in times[-TIMED_FRAMES:])


def count_crossings(counter: Path, mesh: Path) -> str:
    if not counter.exists():
        return "uncounted"
    result = subprocess.run(["/usr/bin/python3", counter, mesh], capture_output=True, text=True)
    found = re.search(r"worst frame: (\d+)", result.stdout)
    return found[1] if found else sys.exit(result.stderr)


def measure_blender(bench: Bench) -> Iterator[Row]:
    size = bench.options.blender_size
    end = bench.folder / "blender.obj"
    theirs = run_blender(bench, end)
    ours = bench.pile_runs(size)
    heights = [float(y) for y in re.findall(r"^v \S+ (\S+)", end.read_text(), re.MULTILINE)]
    yield Row(
        f"a frame in the pile at {size}², in Blender and baize",
        "ms",
        [(theirs, run.ms_per_frame) for run in ours],
        f"at least {BLENDER_TARGET}",
        lambda ratio: ratio >= BLENDER_TARGET,
        f"{count_crossings(bench.options.counter, end)} and {ours[0].crossings} crossings;"
        f" Blender's pile is from {min(heights):.3f} to {max(heights):.3f} m up",
    )


PARTS = {
    "apart": measure_apart,
    "pile": measure_pile,
    "growth": measure_growth,
    "blender": measure_blender,
}


def parse_options() -> argparse.Namespace:
    parser = new_parser(__doc__, rounds=3)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--size", type=int, default=128)
    parser.add_argument("--large-size", type=int, default=512, help="for growth")
    parser.add_argument("--outright", action="store_true", help="for growth, drop both piles")
    parser.add_argument("--blender-size", type=int, default=64)
    parser.add_argument("--blender", type=Path, default=shutil.which("blender") or "blender")
    parser.add_argument("--counter", type=Path, default=COUNTER, help="of Blender's crossings")
    parser.add_argument("--simd", help="as for baize (default: the fastest)")
    options = parser.parse_args()
    if options.rounds < 1 or min(options.size, options.large_size, options.blender_size) < 4:
        parser.error("there must be a round, and sizes must be at least 4")
    options.baize = find_program(parser, options.baize)
    if "blender" in options.parts:
        options.blender = find_program(parser, options.blender)
    return options


def main() -> int:
    options = parse_options()
    print(f"Threads: {options.threads}. Medians and ranges are of {options.rounds} rounds.\n")
    print("| what is timed | first | second | ratio | target | notes |")
    print("|---|---|---|---|---|---|", flush=True)
    met = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.parts:
            for row in PARTS[part](bench):
                print(row, flush=True)
                met.append(row.is_met)
    for warning in sorted(bench.warnings):
        print(f"baize warned: {warning}", file=sys.stderr)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
