"""The parts of against_mujoco_newton.py. Each prints its figures, and says if it met its target."""

import argparse
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version

import numpy as np
import towel
from towel_baize import Towels, make_idle_scene, make_scene
from towel_mujoco import Flex
from towel_newton import Style3d, Vbd, Xpbd

SPEED_TARGET = 5
BATCH_TARGET = 1
PYTHON_TARGET = 0.05
# A program that takes longer than this many seconds is timed once.
REPEAT_LIMIT = 8


@dataclass
class Entry:
    name: str
    make: Callable[[], towel.Simulator]
    threads: int = 1
    has_target: bool = False
    runs: list[towel.Run] = field(default_factory=list)

    @property
    def wall(self) -> float:
        return statistics.median(run.wall_seconds for run in self.runs)

    @property
    def cpu(self) -> float:
        return statistics.median(run.cpu_seconds for run in self.runs)

    @property
    def stretch(self) -> tuple[float, float]:
        strains = towel.yarn_strains(self.runs[0].frames)
        return float(strains.mean()), float(strains.max())


def time_in_turn(entries: list[Entry], rounds: int) -> None:
    for _ in range(rounds):
        for entry in entries:
            if not entry.runs or entry.cpu < REPEAT_LIMIT:
                entry.runs.append(towel.play(entry.make()))


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def baize_entries(threads: int, as_grid: bool = False) -> list[Entry]:
    """On one thread, and then on all."""
    name, scene = f"baize, {'grid' if as_grid else 'mesh'}", make_scene(as_grid)
    return [Entry(name, partial(Towels, scene, n), n, n == threads) for n in sorted({1, threads})]


def peer_entries(all_solvers: bool) -> list[Entry]:
    """The targets are against the cheapest settings that fold the towel with no crossing.

    MuJoCo's layers cross with one step a frame, or with a tolerance of 1. With fewer steps or
    iterations, Style3D damps the towel so much that its layers never meet.
    """
    entries = [
        Entry("MuJoCo, 2 steps, tolerance 0.1", partial(Flex, 2, 0.1), has_target=True),
        Entry("MuJoCo, 4 steps, tolerance 0.01", partial(Flex, 4, 0.01)),
        Entry("MuJoCo, 8 steps, tolerance 1e-6", partial(Flex, 8, 1e-6)),
        Entry("Style3D, 10 steps, 4 iterations", partial(Style3d, 10, 4, 10), has_target=True),
    ]
    others = [
        Entry("VBD, 8 steps, 3 iterations", partial(Vbd, 8, 3)),
        Entry("XPBD, 120 steps, 1 iteration", partial(Xpbd, 120, 1)),
    ]
    return entries + others if all_solvers else entries


def compare_peers(options: argparse.Namespace) -> bool:
    ours = baize_entries(options.threads) + baize_entries(options.threads, as_grid=True)
    peers = peer_entries(options.all_solvers)
    time_in_turn(ours + peers, options.rounds)
    print(", ".join(f"{name} {version(name)}" for name in ("mujoco-core", "newton", "warp-lang")))
    print(f"{'':32} threads  wall s   CPU s  sim s/s  mean stretch     max  crossings  on top")
    crossings = {}
    for entry in ours + peers:
        frames, (mean, most) = entry.runs[0].frames, entry.stretch
        if entry.name not in crossings:
            crossings[entry.name] = max(map(towel.count_crossings, frames))
        print(
            f"{entry.name:32} {entry.threads:7} {entry.wall:7.2f} {entry.cpu:7.2f}"
            f" {towel.FRAMES / towel.FPS / entry.wall:8.2f} {mean:13.3%} {most:7.1%}"
            f" {crossings[entry.name]:10} {towel.share_on_top(frames[-1]):7.0%}"
        )
        if options.out:
            options.out.mkdir(parents=True, exist_ok=True)
            np.save(options.out / (re.sub(r"\W+", "_", entry.name) + ".npy"), frames)
    met = []
    for entry in ours:
        print(f"{entry.name}, threads: {entry.threads}, against")
        for peer in peers:
            speed = peer.wall / entry.wall
            mean, most = np.divide(entry.stretch, peer.stretch)
            line = (
                f"  {peer.name:32} {speed:5.1f} times as fast ({peer.cpu / entry.cpu:4.1f} by CPU),"
                f" at {mean:.2f} of its mean stretch and {most:.2f} of its maximum"
            )
            if entry.has_target and peer.has_target:
                is_as_good = max(mean, most) <= 1 and crossings[entry.name] == 0
                met.append(speed >= SPEED_TARGET and is_as_good)
                line += f"; {SPEED_TARGET} times is {verdict(met[-1])}"
            print(line)
    return all(met)


def compare_batch(options: argparse.Namespace) -> bool:
    """Against a lone towel on whichever number of threads is faster, timed before and after."""
    alone = baize_entries(options.threads)
    time_in_turn(alone, options.rounds)
    batch = towel.play(Towels(make_scene(), options.threads, options.members))
    time_in_turn(alone, options.rounds)
    wall, cpu = batch.wall_seconds / options.members, batch.cpu_seconds / options.members
    least_wall, least_cpu = min(entry.wall for entry in alone), min(entry.cpu for entry in alone)
    is_same = np.array_equal(batch.frames, alone[0].runs[0].frames)
    is_met = is_same and wall <= BATCH_TARGET * least_wall
    print(
        f"a batch of {options.members}, for each member: {wall:.3f} s, and {cpu:.3f} s of CPU;"
        f" its last member {'has' if is_same else 'LACKS'} the bits of a lone towel\n"
        f"  that is {wall / least_wall:.2f} of a lone towel's time ({cpu / least_cpu:.2f} by CPU);"
        f" {BATCH_TARGET} is {verdict(is_met)}"
    )
    return is_met


def compare_python(options: argparse.Namespace) -> bool:
    """Bounds Python's share by the whole of a step that has almost nothing to simulate.

    The difference between two real runs, from Python and from C, would be lost in their noise.
    """
    real = baize_entries(options.threads)
    idle = Entry("idle", partial(Towels, make_idle_scene(), 1))
    time_in_turn([*real, idle], options.rounds)
    step = min(entry.wall for entry in real)
    share = idle.wall / (step - idle.wall)
    print(
        f"from Python, a step and its positions take {step / towel.FRAMES * 1e6:.0f} us for the"
        f" towel, and {idle.wall / towel.FRAMES * 1e6:.0f} us with nothing to simulate\n"
        f"  so Python adds at most {share:.1%};"
        f" {PYTHON_TARGET:.0%} is {verdict(share < PYTHON_TARGET)}"
    )
    return share < PYTHON_TARGET


PARTS = {"peers": compare_peers, "batch": compare_batch, "python": compare_python}
