"""Compiles a program's GPU shape for this processor, with counters that work_groups.c reads."""

import re
import subprocess
from pathlib import Path

CLANG = "clang-15"
GLOBAL_POINTER = r"ptr addrspace\([12]\)"  # SPIR's global and constant memory
NOT_WORK = re.compile(r" = (phi|alloca) |@llvm\.(lifetime|assume|experimental)")
ACCESS = re.compile(rf"  (?:%\S+ = load|store) (?:volatile )?(<.*?>|\w+).*, {GLOBAL_POINTER} ")
ATOMIC = re.compile(rf" = atomicrmw (volatile )?\w+ {GLOBAL_POINTER} ")


def bytes_of(type_name: str) -> int:
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", type_name):
        return int(vector[1]) * bytes_of(vector[2])
    return 4 if type_name == "float" else (int(type_name.removeprefix("i")) + 7) // 8


def cost_of(line: str) -> tuple[int, int, int]:
    """The work, global bytes and global atomics of a line of IR."""
    if not re.match(r"  [%a-z]", line) or NOT_WORK.search(line):
        return 0, 0, 0
    if re.search(r"@llvm\.mem(cpy|move|set)", line):
        size = int(line.rpartition(", i64 ")[2].partition(",")[0])
        words = (size + 3) // 4 * line.count("ptr ")
        return words, size * len(re.findall(GLOBAL_POINTER, line)), 0
    access = ACCESS.match(line)
    return 1, bytes_of(access[1]) if access else 0, 1 if ATOMIC.search(line) else 0


def add_counters(ir: str) -> str:
    """Each basic block adds its cost before it ends, and before each barrier in it."""
    lines: list[str] = []
    is_counted = False
    cost = [0, 0, 0]
    for line in ir.splitlines():
        if line.startswith(("define ", "}")):
            is_counted = line != "}" and "@enter_" not in line
        elif is_counted:
            cost = [a + b for a, b in zip(cost, cost_of(line), strict=True)]
            if re.match(r"  (br|switch|ret|unreachable)\b|.*@end_turn\(", line):
                for index, amount in enumerate(cost):
                    name = f"%count{len(lines)}"
                    at = f"ptr getelementptr (i64, ptr @counts, i64 {index})"
                    if amount > 0:
                        lines.append(f"  {name} = load i64, {at}")
                        lines.append(f"  {name}.sum = add i64 {name}, {amount}")
                        lines.append(f"  store i64 {name}.sum, {at}")
                cost = [0, 0, 0]
        lines.append(line)
    return "\n".join([*lines, "@counts = external global [3 x i64]"])


def compile_counted(source: Path, window_reals: int, library: Path) -> None:
    """Optimises for SPIR, so that the counts do not depend on the processor."""
    command = [CLANG, "-cl-std=CL1.2", "-target", "spir64", "-O2", "-w", "-ffp-contract=off"]
    command += ["-fno-vectorize", "-fno-slp-vectorize", "-mllvm", "-disable-loop-idiom-all"]
    command += ["-DGPU_SHAPE=1", "-DLANES=1", "-DREFERENCE=0", f"-DWINDOW_REALS={window_reals}"]
    command += [f'-DPROGRAM="{source}"', "-Xclang", "-opaque-pointers", "-S", "-emit-llvm"]
    command += ["-o", "-", str(Path(__file__).with_name("work_groups.cl"))]
    ir = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    ir = add_counters(ir.replace(" spir_func ", " "))
    command = [CLANG, "-O1", "-Xclang", "-disable-llvm-passes", "-march=native", "-w", "-shared"]
    command += ["-fPIC", "-Wl,-Bsymbolic", "-x", "ir", "-", "-lm", "-o", str(library)]
    subprocess.run(command, input=ir, text=True, check=True)
