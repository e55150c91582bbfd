"""Checks the shape of the C sources.

Usage: check_layers.py [ROOT]

Includes point down the layers, no modules depend on each other in a cycle, and no folder is
too large. A module is a header and the source of the same name. It depends on what it includes,
and on the modules that define the functions that it names.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

MAX_FILES_IN_FOLDER = 30
PUBLIC = "host/include"

# Each may include those before it.
LIBRARY = ["base", "backend", "mesh", "motion", "scene", "lod", "model", "sim", "io", "batch"]

# The viewer shares the command's options and messages, and has only the public API and base.
COMMAND = {PUBLIC, "host/base", "host/cli"}
DRAWING = COMMAND | {"viewer/stage", "viewer/gl", "viewer/draw"}

# What each layer may include, besides itself. A folder comes before the one that holds it.
MAY_INCLUDE = {
    "viewer/window": DRAWING | {"viewer"},
    "viewer/render": DRAWING | {"viewer"},
    "viewer/draw": DRAWING,
    "viewer/gl": COMMAND,
    "viewer/stage": COMMAND,
    "viewer": DRAWING,
    "host/cli": {PUBLIC, "host/base"},
    **{
        f"host/{layer}": {PUBLIC, *(f"host/{below}" for below in LIBRARY[:height])}
        | (set() if layer in {"base", "io", "batch"} else {"kernels"})
        for height, layer in enumerate(LIBRARY)
    },
    "kernels": set(),
    PUBLIC: set(),
}

INCLUDE = re.compile(r'^\s*?#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# clang-format starts a function's definition, and its body, in the first column.
FUNCTION = re.compile(r"^(static )?(?:\w[^;{}\n]*?[ *])??([a-z]\w*)\([^;{}]*\)\n\{", re.MULTILINE)
# Not a member, which may have the name of a function.
CALL = re.compile(r"(?<![\w.>])(\w+)\(")


class Sources:
    def __init__(self, root: Path) -> None:
        self.texts = {
            path.relative_to(root): path.read_text(encoding="utf-8")
            for folder in ("host", "kernels", "viewer")
            for path in sorted((root / folder).rglob("*"))
            if path.suffix in {".c", ".h", ".cl"}
        }
        self.root = root

    def includes(self, source: Path) -> Iterator[tuple[int, Path]]:
        """The lines that include one of the project's files, and those files."""
        text = self.texts[source]
        for match in INCLUDE.finditer(text):
            for folder in (source.parent, PUBLIC, "host", ".", "viewer"):
                target = (self.root / folder / match[1]).resolve()
                if target.is_file() and target.is_relative_to(self.root):
                    yield text.count("\n", 0, match.end()) + 1, target.relative_to(self.root)
                    break


def layer_of(path: Path) -> str | None:
    return next((layer for layer in MAY_INCLUDE if path.is_relative_to(layer)), None)


def points_down(source: Path, target: Path) -> bool:
    layer = layer_of(source)
    return layer is None or layer_of(target) in MAY_INCLUDE[layer] | {layer}


def layer_faults(sources: Sources) -> Iterator[str]:
    for source in sources.texts:
        if layer_of(source) is None:
            yield f"{source}: is in no layer; add its folder to MAY_INCLUDE"
        for line, target in sources.includes(source):
            if not points_down(source, target):
                yield f"{source}:{line}: {layer_of(source)} may not include {target}"


def module_of(path: Path) -> Path:
    return path.with_suffix(".c") if path.suffix == ".h" else path


def dependencies(sources: Sources) -> dict[Path, dict[Path, str]]:
    """For each module, those that it depends on, each with a reason."""
    code = {source: COMMENT_OR_STRING.sub("", text) for source, text in sources.texts.items()}
    functions = {source: FUNCTION.findall(text) for source, text in code.items()}
    homes = {
        name: source
        for source in code
        for static, name in functions[source]
        if source.suffix == ".c" and not static and source.parts[0] == "host"
    }
    graph: dict[Path, dict[Path, str]] = {}
    for source, text in code.items():
        uses = {module_of(target): f"includes {target}" for _, target in sources.includes(source)}
        if source.suffix == ".c" and source.parts[0] == "host":
            called = set(CALL.findall(text)) - {name for _, name in functions[source]}
            uses |= {homes[name]: f"calls {name}" for name in sorted(called & homes.keys())}
        uses.pop(module_of(source), None)
        graph.setdefault(module_of(source), {}).update(uses)
    return graph


def cycle_faults(sources: Sources) -> Iterator[str]:
    graph = dependencies(sources)
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
            steps = list(pairwise(cycle))
            yield "a cycle: " + "; ".join(f"{a} {graph[a].pop(b)}" for a, b in steps)


def folder_faults(sources: Sources) -> Iterator[str]:
    for folder, count in Counter(source.parent for source in sources.texts).items():
        if count > MAX_FILES_IN_FOLDER:
            yield f"{folder}: has {count} source files; split it by subject"


def main() -> int:
    root = (Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    sources = Sources(root)
    faults = [*layer_faults(sources), *cycle_faults(sources), *folder_faults(sources)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
