#!/usr/bin/python3
"""Counts, by kernel, how well one frame of a scene spreads over a GPU, with Oclgrind.

A launch lasts at least as long as its longest work-group. So if those, summed over the frame, are
under 2% of all the work, 50 compute units can be kept busy. The exit status is 1 if they are not.

The frames before are made on `cpu`. Oclgrind is slow, so it runs only the frame's first substeps.
The first counts once, with whatever starts the frame, and the others are scaled to the rest of it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ROOT, find_program, new_parser

MAX_LONGEST_SHARE = 0.02
COUNTS = ("groups", "work", "longest", "depth", "bytes", "atomics")
PACKAGES = "oclgrind liboclgrind-dev llvm-14-dev g++"
LEGEND = """\
Work is in instructions of Oclgrind's IR. Longest is the longest work-group of each launch, summed,
and its share is of all kernels' work. Depth is the same if a group's items ran all at once: its
longest item between each two barriers. Bytes are global and constant, with no cache.
Atomics are global."""


@dataclass(frozen=True)
class Launch:
    kernel: str
    frame: int
    substep: int  # -1 while the pair lists are rebuilt
    has_overflowed: bool
    counts: dict[str, int]


def run(command: list[Any], advice: str = "") -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        sys.exit(error.stderr + advice)
    except FileNotFoundError as error:
        sys.exit(f"{error}\n{advice}")


def build_plugin(folder: Path) -> Path:
    advice = f"The plugin needs these packages: {PACKAGES}"
    plugin = folder / "work_groups.so"
    headers = run(["llvm-config-14", "--includedir"], advice).strip()
    flags = ["-std=c++17", "-O2", "-Wall", "-shared", "-fPIC", "-fno-rtti", "-isystem", headers]
    source = Path(__file__).with_suffix(".cpp")
    run(["c++", *flags, source, "-loclgrind", "-lLLVM-14", "-o", plugin], advice)
    return plugin


def field_names(record: str) -> list[str]:
    """Of a record in kernels/ whose fields are each one word."""
    headers = [ROOT / "kernels/layout.h", *(ROOT / "kernels/layout").glob("*.h")]
    text = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in headers))
    return re.findall(r"(\w+);", text.split(f"struct {record} {{")[1].split("}")[0])


def parse(lines: Iterable[str]) -> Iterator[Launch]:
    work_names, capacity_names = field_names("Work"), field_names("PairCapacity")
    for line in lines:
        said = json.loads(line)
        work = dict(zip(work_names, said["Work"], strict=False))
        pairs = dict(zip(capacity_names, said.get("PairCapacity", []), strict=False))
        has_overflowed = bool(pairs) and (
            pairs["used"] > pairs["capacity"] or pairs["near_needed"] > 0
        )
        counts = {name: said[name] for name in COUNTS}
        yield Launch(said["kernel"], work["frame"], work["substep"], has_overflowed, counts)


def output_of(command: list[Any], cache: Path) -> Generator[str, None, None]:
    """Its lines as they come. Closing the generator ends it."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield from process.stdout or ()
            if process.wait() != 0:
                sys.exit("The run under Oclgrind failed.")
        finally:
            process.kill()


def first_substeps(launches: Iterable[Launch], frame: int, substeps: int | None) -> list[Launch]:
    """Those of the first attempt at the frame that has room for its pairs. With no number of
    substeps, those of the last attempt, and of its review, which the next frame's number marks."""
    kept: list[Launch] = []
    is_void = False
    for launch in launches:
        starts = launch.frame == frame and launch.substep <= 0
        if not kept and not starts:
            continue  # Set-up launches each kernel once, past the last substep.
        if starts and kept and (kept[-1].substep > 0 or kept[-1].frame != frame):
            print("The frame is made again, and counted afresh.", file=sys.stderr)
            kept, is_void = [], False
        if launch.has_overflowed and not is_void:
            print("The pair buffer is full, so this attempt must run to its end.", file=sys.stderr)
            is_void = True
        if substeps is not None and launch.substep >= substeps and not is_void:
            break
        if launch.substep > 0 and launch.substep != kept[-1].substep:
            print(f"Substeps run: {launch.substep}", file=sys.stderr)
        kept.append(launch)
    return kept


def scale_to_frame(launches: list[Launch], substeps: int) -> dict[str, Counter[str]]:
    later = max(launch.substep for launch in launches)
    kernels: dict[str, Any] = defaultdict(Counter)
    for launch in launches:
        weight = (substeps - 1) / later if launch.substep > 0 else 1
        for name, count in {"launches": 1, **launch.counts}.items():
            kernels[launch.kernel][name] += weight * count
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


def substeps_so_far(command: list[Any], frames: int, folder: Path) -> int:
    report = folder / "report.json"
    run([*command, "--backend=cpu", f"--frames={frames}", "--report", report])
    return round(frames * float(json.loads(report.read_text())["mean_substeps"] or 0))


def read_options() -> argparse.Namespace:
    parser = new_parser(__doc__, rounds=1)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--after", type=int, default=0, help="frames before the counted one")
    parser.add_argument("--resume", type=Path, help="a checkpoint from no later than --after")
    parser.add_argument("--substeps", type=int, default=4, help="how many to run (default: 4)")
    parser.add_argument("--compute-units", type=int, default=132, help="default: an H100's 132")
    options = parser.parse_args()
    if options.substeps < 2:
        parser.error("--substeps must be 2 or more")
    options.baize = find_program(parser, options.baize)
    return options


def main() -> int:
    options = read_options()
    frame = options.after
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = folder / "start.ckpt"
        baize = [options.baize, "run", options.scene]
        earlier = ["--resume", options.resume] if options.resume else []
        before = substeps_so_far([*baize, *earlier, "--checkpoint", start], frame, folder)
        baize += ["--resume", start]
        substeps = substeps_so_far(baize, frame + 1, folder) - before
        is_whole = options.substeps >= substeps

        command = ["oclgrind", "--max-errors", 1, "--plugins", build_plugin(folder)]
        command += ["--compute-units", options.compute_units, "--num-threads", options.threads]
        command += [*baize, "--backend=opencl,shape=gpu", f"--frames={frame + 1}"]
        with closing(output_of([*map(str, command)], folder)) as lines:
            launches = first_substeps(parse(lines), frame, None if is_whole else options.substeps)
    if not launches:
        sys.exit(f"Frame {frame + 1} launches nothing.")

    print(f"Frame {frame + 1} of {options.scene.name}, for {options.compute_units} compute units.")
    if is_whole:
        print(f"All {substeps} substeps were counted.")
    else:
        print(
            f"Only the first {options.substeps} of {substeps} substeps were counted. The first, "
            "with the frame's start, counts once,\nand the others are scaled to the rest. "
            "The review at the frame's end is left out."
        )
    print(f"{LEGEND}\n")
    share = print_table(scale_to_frame(launches, substeps))
    print(f"\nThe longest work-groups are {share:.2%} of all work", end="")
    print(f", and should be under {MAX_LONGEST_SHARE:.0%}.")
    return 0 if share < MAX_LONGEST_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
