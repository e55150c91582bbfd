#!/usr/bin/env python3
"""Folds a towel in baize, MuJoCo and Newton, then times a batch of towels and Python's share.

The first run installs the peers in a virtual environment of its own. baize's Python package is the
one in the build folder of --baize. Each round times the programs in turn, so that a noisy machine
slows them alike. The exit status is 1 if a target is missed.
"""

import importlib
import os
import sys
from pathlib import Path

from common import ROOT, enter_venv, find_program, new_parser


def main() -> int:
    parser = new_parser(__doc__, rounds=3)
    parser.add_argument("--venv", type=Path, default=ROOT / "build" / "towel-venv")
    parser.add_argument("--only", choices=["peers", "batch", "python"], help="one part")
    parser.add_argument("--members", type=int, default=256, help="of the batch")
    parser.add_argument("--all-solvers", action="store_true", help="adds Newton's VBD and XPBD")
    parser.add_argument("--out", type=Path, help="a folder for each program's frames, as .npy")
    options = parser.parse_args()
    if min(options.rounds, options.members, options.threads) < 1:
        parser.error("--rounds, --members and --threads must be at least 1")
    package = find_program(parser, options.baize).parent / "python"
    if not (package / "baize").is_dir():
        parser.error(f"{package} does not have the Python package; build all targets")
    enter_venv(options.venv, "towel-requirements.txt", PYTHONPATH=str(package))
    trials = importlib.import_module("towel_trials")
    print(f"threads: {options.threads}, load: {os.getloadavg()[0]:.1f}")
    met = [part(options) for name, part in trials.PARTS.items() if options.only in (None, name)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
