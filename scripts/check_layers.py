"""Checks that includes point down the layers, never up.

Usage: check_layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "host/include"

# The viewer shares the command's options and messages, and has only the public API besides.
COMMAND = {PUBLIC, "host/cli"}
DRAWING = COMMAND | {"viewer/stage", "viewer/gl", "viewer/draw"}

# What each layer may include, besides itself. A folder comes before the one that holds it.
MAY_INCLUDE = {
    "viewer/window": DRAWING | {"viewer"},
    "viewer/render": DRAWING | {"viewer"},
    "viewer/draw": DRAWING,
    "viewer/gl": COMMAND,
    "viewer/stage": COMMAND,
    "viewer": DRAWING,
    "host/cli": {PUBLIC},
    "host/io": {PUBLIC, "host/base", "host/model", "host/backend", "host/sim"},
    "host/sim": {PUBLIC, "host/base", "kernels", "host/model", "host/backend"},
    "host/backend": {PUBLIC, "host/base", "kernels", "host/model"},
    "host/model": {PUBLIC, "host/base", "kernels"},
    "host/base": {PUBLIC},
    "kernels": set(),
    PUBLIC: set(),
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: Path, root: Path) -> str | None:
    return next((layer for layer in MAY_INCLUDE if path.is_relative_to(root / layer)), None)


def resolve(name: str, source: Path, root: Path) -> Path | None:
    """The project's file that an include names; None for a system or generated header."""
    searched = (PUBLIC, "host", ".", "kernels", "viewer", "host/cli")
    folders = (source.parent, *(root / folder for folder in searched))
    candidates = ((folder / name).resolve() for folder in folders)
    return next((p for p in candidates if p.is_file() and p.is_relative_to(root)), None)


def faults_of(source: Path, root: Path) -> Iterator[str]:
    shown = source.relative_to(root)
    layer = layer_of(source, root)
    if layer is None:
        yield f"{shown}: is in no layer; add its folder to MAY_INCLUDE"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        match = INCLUDE.match(line)
        target = resolve(match[1], source, root) if match else None
        if target and layer_of(target, root) not in MAY_INCLUDE[layer] | {layer}:
            yield f"{shown}:{number}: {layer} may not include {target.relative_to(root)}"


def main() -> int:
    root = (Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    sources = sorted(
        path
        for folder in ("host", "kernels", "viewer")
        for path in (root / folder).rglob("*")
        if path.suffix in {".c", ".h", ".cl"}
    )
    faults = [fault for source in sources for fault in faults_of(source, root)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
