"""What the benchmarks' command lines have in common."""

import argparse
import os
import subprocess
import sys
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


def enter_venv(venv: Path, requirements_name: str, **environment: str) -> None:
    """Starts the script again inside it, unless it is there already."""
    venv = venv.resolve()
    if Path(sys.prefix).resolve() == venv:
        return
    requirements = ROOT / "tests" / "bench" / requirements_name
    installed = venv / "installed.txt"
    python = venv / "bin" / "python"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing {requirements_name} with pip, in {venv}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--requirement", requirements], check=True)
        installed.write_text(requirements.read_text())
    # Idle BLAS threads spin, and would count as a peer's processor time.
    env = {**os.environ, **environment, "OPENBLAS_NUM_THREADS": "1"}
    os.execve(python, [str(python), "-B", *sys.argv], env)
