"""Builds the drivers in peers/, against Jolt from conda-forge and Bullet from Debian."""

import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).with_name("peers")
JOLT = "jolt-physics=5.5.0"
# These must be those that the package was built with.
JOLT_DEFINES = ["SHARED_LIBRARY", "CROSS_PLATFORM_DETERMINISTIC", "OBJECT_STREAM"]
JOLT_SETS = ["AVX2", "AVX", "SSE4_1", "SSE4_2", "LZCNT", "TZCNT", "F16C"]


def compile_driver(name: str, folder: Path, flags: list[str]) -> Path:
    program = folder / name
    command = ["g++", "-O2", "-std=c++17", "-DNDEBUG", "-pthread", str(SOURCES / f"{name}.cpp")]
    subprocess.run([*command, *flags, "-o", str(program)], check=True)
    return program


def build_jolt(folder: Path) -> Path:
    env = folder / "jolt-env"
    if not (env / "include" / "Jolt").is_dir():
        if shutil.which("micromamba") is None:
            sys.exit("Jolt is installed with micromamba, which is not on the PATH")
        create = ["micromamba", "create", "--quiet", "--yes", "--channel=conda-forge"]
        subprocess.run([*create, f"--prefix={env}", JOLT], check=True, stdout=sys.stderr)
    flags = [f"-DJPH_{name}" for name in JOLT_DEFINES] + [f"-DJPH_USE_{s}" for s in JOLT_SETS]
    flags += ["-mavx2", "-mbmi", "-mpopcnt", "-mlzcnt", "-mf16c", "-fno-access-control"]
    flags += [f"-I{env}/include", f"-L{env}/lib", f"-Wl,-rpath,{env}/lib", "-lJolt"]
    return compile_driver("jolt", folder, flags)


def build_bullet(folder: Path) -> Path:
    query = ["pkg-config", "--cflags", "--libs", "bullet"]
    found = subprocess.run(query, capture_output=True, text=True, check=False)
    if found.returncode != 0:
        sys.exit("Bullet is missing; on Debian it is libbullet-dev")
    return compile_driver("bullet", folder, found.stdout.split())
