"""What the benchmarks' command lines have in common."""

import argparse
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def new_parser(description: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--baize", type=Path, default=ROOT / "build" / "baize")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=rounds)
    return parser


def find_program(parser: argparse.ArgumentParser, path: Path) -> Path:
    """Its full path. Exits if it is none."""
    if not os.access(path, os.X_OK):
        parser.error(f"{path} is not a program")
    return path.resolve()
