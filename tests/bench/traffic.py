#!/usr/bin/python3
"""Counts a substep's launches, global traffic and arithmetic in the GPU shape, with Oclgrind.

Oclgrind counts every load by every work-item, also where all of them read the same number. The exit
status is 1 if a grid passes its target, or if `baize bench`'s own estimates are out by a third.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import find_program, new_parser

MAX_LAUNCHES = 4
MAX_BYTES = 200
ON_GRIDS = ("hang", "fabric")
# Colliders are not in the estimates, and every particle reads each one's record.
SCENES = (*ON_GRIDS, "drape", "mesh")


@dataclass(frozen=True)
class Count:
    launches: int
    traffic: float  # for each particle, as are the rest
    flops: float
    estimated_traffic: float
    estimated_flops: float


def total(pattern: str, text: str) -> int:
    return sum(int(n.replace(",", "")) for n in re.findall(pattern, text))


def count(baize: Path, scene: str, size: int, cache: str) -> Count:
    command = [str(baize), "bench", "--json", "--no-peaks", "--backend=opencl,shape=gpu"]
    command += [f"--scene={scene}", f"--size={size}", "--frames=1", "--substeps=1"]
    done = subprocess.run(
        ["oclgrind", "--inst-counts", *command],
        env={**os.environ, "XDG_CACHE_HOME": cache},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    result = json.loads(done.stdout[done.stdout.index("{\n") :])
    # Set-up launches each kernel once, with nothing to do.
    text = "".join(done.stdout.split("Instructions executed")[-result["launches"] :])
    traffic = total(r"(?:load|store) global \(([\d,]+) bytes", text)
    flops = total(r"([\d,]+) - f(?:add|sub|mul)", text) + 2 * total(r"([\d,]+) - call \S*fma", text)
    return Count(
        result["launches"],
        traffic / size**2,
        flops / size**2,
        result["bytes_per_particle_substep"],
        result["flops_per_particle_substep"],
    )


def main() -> int:
    parser = new_parser(__doc__, rounds=1)
    parser.add_argument("--size", type=int, default=128)
    options = parser.parse_args()
    baize = find_program(parser, options.baize)
    print("| scene | launches | bytes counted | estimated | flops counted | estimated |")
    print("|---" * 6 + "|")
    is_met = True
    with tempfile.TemporaryDirectory() as cache:
        for scene in SCENES:
            c = count(baize, scene, options.size, cache)
            figures = [c.launches, c.traffic, c.estimated_traffic, c.flops, c.estimated_flops]
            print(f"| {scene} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
            if scene in ON_GRIDS:
                is_met &= c.launches <= MAX_LAUNCHES and c.traffic <= MAX_BYTES
                is_met &= 0.75 < c.traffic / c.estimated_traffic < 1.33
                is_met &= 0.75 < c.flops / c.estimated_flops < 1.33
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
