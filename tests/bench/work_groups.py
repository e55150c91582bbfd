#!/usr/bin/python3
"""Counts, by kernel, how well one frame of a scene spreads over a GPU. It needs no GPU.

A launch lasts at least as long as its longest work-group. So if those, summed over the frame, are
under 2% of all the work, 50 compute units can be kept busy. The exit status is 1 if they are not.

The frames before are made on `cpu`. The counted one runs the kernels' GPU shape, compiled for this
processor with counters, and must end with the state hash of `cpu`. That takes clang-15, and a build
with the tests, such as tests/run makes.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from common import find_program, new_parser
from counted_kernels import CLANG, compile_counted

MAX_LONGEST_SHARE = 0.02
COUNTS = ("groups", "work", "longest", "depth", "bytes", "atomics")
LEGEND = """\
Work is in instructions of optimised LLVM IR. Longest is the longest work-group of each launch,
summed, and its share is of all kernels' work. Depth is the same if a group's items ran all at once:
its longest item between each two barriers. Bytes are global and constant loads and stores, with no
cache. Atomics are global. Each pass counts as a launch, though NVIDIA GPUs fuse some."""
OWN_TICKETS = "One work-group moves all the impact zones, as on GPUs other than NVIDIA's."
SHARED_TICKETS = """\
Work-groups share the impact zones, as on NVIDIA GPUs. That kernel's phases run in turn, so the
longest ticket of each is summed."""


def run_on_cpu(command: list[Any], frames: int, folder: Path) -> dict[str, Any]:
    """Returns the report."""
    report = folder / "cpu.json"
    command = [*command, "--backend=cpu", f"--frames={frames}", "--report", report]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return dict(json.loads(report.read_text()))


def run_counted(command: list[Any], sources: Path, folder: Path) -> Iterator[dict[str, Any]]:
    """Yields its launches and rewinds, and compiles the programs that it asks for."""
    log = folder / "log"
    pipe = subprocess.PIPE
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True) as process,
    ):
        for said in map(json.loads, process.stdout or ()):
            if name := said.get("program"):
                library = folder / f"{name}.so"
                compile_counted(sources / f"{name}.cl", said["window_reals"], library)
                print(library, file=process.stdin, flush=True)
            else:
                yield said
    if process.returncode != 0:
        sys.exit(f"{log.read_text()}The counted run failed, with status {process.returncode}.")


def last_attempt(events: Iterable[dict[str, Any]], frame: int) -> list[dict[str, Any]]:
    """The launches of the last attempt at the frame, and of its review."""
    kept: list[dict[str, Any]] = []
    for event in events:
        if "rewound" in event:
            kept = []
        # Set-up launches each kernel once, past the last substep.
        elif kept or (event["frame"] == frame and event["substep"] <= 0):
            kept.append(event)
    return kept


def count_frame(options: argparse.Namespace, folder: Path) -> list[dict[str, Any]]:
    """Returns its launches. Exits unless they give the bits of `cpu`."""
    start, report = folder / "start.ckpt", folder / "counted.json"
    baize = [options.baize, "run", options.scene, f"--threads={options.threads}"]
    earlier = ["--resume", options.resume] if options.resume else []
    run_on_cpu([*baize, *earlier, "--checkpoint", start], options.after, folder)
    wanted = run_on_cpu([*baize, "--resume", start], options.after + 1, folder)["state_hash"]

    command: list[Any] = [
        "env",
        "BAIZE_SHARE_TICKETS=1" if options.share_tickets else "-uBAIZE_SHARE_TICKETS",
    ]
    command += [options.counter, "run", options.scene, "--resume", start, "--report", report]
    command += ["--backend=cpu", f"--threads={options.compute_units}"]
    command += [f"--frames={options.after + 1}"]
    events = run_counted(command, options.baize.with_name("kernels"), folder)
    launches = last_attempt(events, options.after)
    found = json.loads(report.read_text())["state_hash"]
    if found != wanted:
        sys.exit(f"The counted frame ends with the state hash {found}, but `cpu` with {wanted}.")
    if not launches:
        sys.exit(f"Frame {options.after + 1} launches nothing.")
    return launches


def sum_by_kernel(launches: list[dict[str, Any]]) -> dict[str, Counter[str]]:
    kernels: dict[str, Counter[str]] = defaultdict(Counter)
    for launch in launches:
        kernels[launch["kernel"]].update({name: launch[name] for name in COUNTS}, launches=1)
    return kernels


def print_table(kernels: dict[str, Counter[str]]) -> float:
    """Returns the longest work-groups' share of all work."""
    whole = sum(kernels.values(), Counter[str]())
    print("| kernel | launches | groups each | work, M | longest, M | share | depth, k ", end="")
    print("| MB | atomics, k |\n" + "|---" * 9 + "|")
    for name, c in [*sorted(kernels.items(), key=lambda row: -row[1]["longest"]), ("all", whole)]:
        print(
            f"| {name} | {c['launches']:,.0f} | {c['groups'] / c['launches']:,.0f} "
            f"| {c['work'] / 1e6:,.2f} | {c['longest'] / 1e6:,.2f} "
            f"| {c['longest'] / whole['work']:.3%} | {c['depth'] / 1e3:,.1f} "
            f"| {c['bytes'] / 1e6:,.2f} | {c['atomics'] / 1e3:,.1f} |"
        )
    return whole["longest"] / whole["work"]


def read_options(arguments: list[str]) -> argparse.Namespace:
    parser = new_parser(__doc__, rounds=1)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--after", type=int, default=0, help="frames before the counted one")
    parser.add_argument("--resume", type=Path, help="a checkpoint from no later than --after")
    parser.add_argument("--compute-units", type=int, default=132, help="default: an H100's 132")
    parser.add_argument(
        "--share-tickets", action="store_true", help="spread the impact zones, as on NVIDIA GPUs"
    )
    options = parser.parse_args(arguments)
    if options.compute_units < 1:
        parser.error("--compute-units must be 1 or more")
    if shutil.which(CLANG) is None:
        parser.error(f"{CLANG} is not installed")
    options.baize = find_program(parser, options.baize)
    options.counter = find_program(parser, options.baize.parent / "tests" / "baize-work-groups")
    return options


def main() -> int:
    options = read_options(sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        launches = count_frame(options, Path(folder))
    substeps = 1 + max(launch["substep"] for launch in launches)
    print(f"Frame {options.after + 1} of {options.scene.name}", end="")
    print(f", for {options.compute_units} compute units.")
    print(f"All {substeps} substeps were counted, and gave the state hash of `cpu`.")
    print(f"{LEGEND}\n{SHARED_TICKETS if options.share_tickets else OWN_TICKETS}\n")
    share = print_table(sum_by_kernel(launches))
    print(f"\nThe longest work-groups are {share:.2%} of all work", end="")
    print(f", and should be under {MAX_LONGEST_SHARE:.0%}.")
    return 0 if share < MAX_LONGEST_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
