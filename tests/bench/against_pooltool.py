#!/usr/bin/env python3
"""Plays twenty shots in baize and in pooltool, and times noisy breaks in both on the same cores.

The first run installs pooltool in a virtual environment of its own. The two programs are timed in
turn, so that a noisy machine slows both alike. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import importlib
import json
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pool_shots as pool
from common import ROOT, enter_venv, find_program, new_parser

GAP_TARGET = 0.01
SPEED_TARGET = 20

# pooltool bounds the friction of two balls by mu e m v, but their normal impulse is
# (1 + e) m v / 2. Scaling its mu by this makes up for that.
FRICTION_SCALE = (1 + pool.BALL_RESTITUTION) / (2 * pool.BALL_RESTITUTION)


def make_scene(balls: list[pool.Point], **shot: object) -> dict[str, object]:
    ball = {"mass": pool.MASS, "radius": pool.RADIUS, "restitution": pool.BALL_RESTITUTION}
    cue = {"cue_mass": pool.CUE_MASS, "end_mass": pool.END_MASS, "tip_restitution": 1}
    return {
        "table": {
            "length": pool.LENGTH,
            "width": pool.WIDTH,
            "nose_height": pool.NOSE_HEIGHT,
            "sliding_friction": pool.SLIDING_FRICTION,
            "rolling_friction": pool.ROLLING_FRICTION,
            "spin_decay": pool.SPIN_DECAY,
            "cushion_friction": pool.CUSHION_FRICTION,
            "cushion_restitution": pool.CUSHION_RESTITUTION,
        },
        "balls": [{"position": [x, 0, z], **ball} for x, z in balls],
        "shots": [{"ball": 0, **cue, **shot}],
    }


def run_baize(options: argparse.Namespace, scene: object, count: int, output: str) -> str:
    """Returns the text of the file that the option `output` writes."""
    with tempfile.TemporaryDirectory() as folder:
        path, result = Path(folder, "scene.json"), Path(folder, "result")
        path.write_text(json.dumps(scene))
        flags = [f"--count={count}", f"--backend=cpu,threads={options.threads}"]
        command = [options.baize, "shots", path, *flags, f"{output}={result}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return result.read_text()


def play_baize(options: argparse.Namespace, shot: pool.Shot) -> list[pool.Point | None]:
    scene = make_scene(shot.balls(), speed=shot.speed, aim=shot.aim, offset=shot.offset)
    rows = csv.DictReader(run_baize(options, scene, 1, "--balls-out").splitlines())
    return [None if row["pocket"] else (float(row["x"]), float(row["z"])) for row in rows]


def worst_gap(ours: list[pool.Point | None], theirs: list[pool.End]) -> float:
    """Between a ball's two ends, as a fraction of the distance that this ball travelled."""
    return max(
        math.dist(point, end.position) / end.travelled if point and end.position else math.inf
        for point, end in zip(ours, theirs, strict=True)
    )


def compare_shots(options: argparse.Namespace, player: Any) -> bool:
    print(f"{'':30} {'travelled, m':>13} {'as it comes':>12} {'matched':>9}")
    plain, matched = [], []
    for shot in pool.SHOTS:
        ours = play_baize(options, shot)
        theirs = player.play(shot, FRICTION_SCALE)
        plain.append(worst_gap(ours, player.play(shot)))
        matched.append(worst_gap(ours, theirs))
        travelled = ", ".join(f"{end.travelled:.2f}" for end in theirs)
        note = "  meets a pocket" if any(end.met_pocket for end in theirs) else ""
        print(f"{shot.name:30} {travelled:>13} {plain[-1]:12.3%} {matched[-1]:9.4%}{note}")
    for name, gaps in (("as it comes", plain), ("matched", matched)):
        print(
            f"  pooltool {name}: {sum(gap <= GAP_TARGET for gap in gaps)} of {len(gaps)} within"
            f" {GAP_TARGET:.0%}, median {statistics.median(gaps):.4%}, worst {max(gaps):.4%}"
        )
    return max(plain + matched) <= GAP_TARGET


@dataclass(frozen=True)
class Round:
    rate: float  # breaks in a second of wall time
    cpu_seconds: float  # for a break: pooltool's median, and baize's mean
    pocketed: float
    cut_short: int


def time_baize(options: argparse.Namespace) -> Round:
    """Times the whole process."""
    noise = {"speed": pool.SPEED_NOISE, "aim": pool.AIM_NOISE}
    scene = make_scene([(-pool.LENGTH / 4, 0)], speed=pool.BREAK_SPEED, noise=noise)
    scene["rack"] = {"game": "eight", "noise": pool.RACK_GAP}
    start = os.times()
    report = json.loads(run_baize(options, scene, options.breaks, "--report"))
    _, _, user, system, wall = (b - a for a, b in zip(start, os.times(), strict=True))
    pocketed = sum(ball["pocketed"] for ball in report["balls"])
    count = options.breaks
    return Round(count / wall, (user + system) / count, pocketed, report["copies_unfinished"])


def time_pooltool(workers: Any, player: Any, seeds: range) -> Round:
    start = time.monotonic()
    breaks: list[pool.Break] = workers.map(player.play_break, seeds, chunksize=1)
    return Round(
        len(breaks) / (time.monotonic() - start),
        statistics.median(played.cpu_seconds for played in breaks),
        statistics.mean(played.pocketed for played in breaks),
        sum(played.cut_short for played in breaks),
    )


def compare_speed(options: argparse.Namespace, player: Any) -> bool:
    count = options.pooltool_breaks * options.threads
    # The workers are forked, so they inherit what numba compiles here.
    for seed in range(3):
        player.play_break(seed)
    with multiprocessing.get_context("fork").Pool(options.threads) as workers:
        rounds = [
            (time_pooltool(workers, player, range(first, first + count)), time_baize(options))
            for first in range(0, options.rounds * count, count)
        ]
    print(f"eight-ball breaks, threads: {options.threads}, load: {os.getloadavg()[0]:.1f}")
    for name, runs in zip(("pooltool", "baize"), zip(*rounds, strict=True), strict=True):
        print(
            f"  {name:8} {statistics.median(run.rate for run in runs):8.2f} a second,"
            f" {1000 * statistics.median(run.cpu_seconds for run in runs):.1f} ms of a core,"
            f" {statistics.mean(run.pocketed for run in runs):.2f} balls pocketed in each,"
            f" {sum(run.cut_short for run in runs)} cut short"
        )
    ratios = sorted(ours.rate / theirs.rate for theirs, ours in rounds)
    ratio = statistics.median(ratios)
    print(
        f"  baize is {ratio:.0f} times as fast (median of {len(ratios)} rounds, {ratios[0]:.0f} to"
        f" {ratios[-1]:.0f}); the target is {SPEED_TARGET}"
    )
    # Some racks cost pooltool many times the usual number of events, and those rule its rate.
    typical = statistics.median(theirs.cpu_seconds / ours.cpu_seconds for theirs, ours in rounds)
    print(f"  against pooltool's median break, by processor time, it is {typical:.0f} times")
    return ratio >= SPEED_TARGET and not any(ours.cut_short for _, ours in rounds)


def main() -> int:
    parser = new_parser(__doc__, rounds=3)
    parser.add_argument("--venv", type=Path, default=ROOT / "build" / "pooltool-venv")
    parser.add_argument("--breaks", type=int, default=2000, help="for baize, in each round")
    parser.add_argument("--pooltool-breaks", type=int, default=20, help="for each of its processes")
    parser.add_argument("--shots-only", action="store_true")
    options = parser.parse_args()
    options.baize = find_program(parser, options.baize)
    # pooltool keeps settings in the home folder.
    enter_venv(options.venv, "pooltool-requirements.txt", HOME=str(options.venv.resolve()))
    player = importlib.import_module("pooltool_player")
    met = [compare_shots(options, player), options.shots_only or compare_speed(options, player)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
