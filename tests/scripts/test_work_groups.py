"""tests/bench/work_groups.py, against Oclgrind's own counts and baize's own profile."""

import json
import re
import subprocess
from pathlib import Path

import pytest

BENCH = Path(__file__).parents[1] / "bench"
SCENE = """\
solver: {substeps: 6}
cloths:
  - grid: {particles: [20, 20]}
    self_collision: false
    material: {springs: {structural: rigid, shear: 2, bend: 1}}
"""


@pytest.fixture
def work_groups(monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    return __import__("work_groups")


@pytest.mark.slow
def test_three_substeps_scale_to_what_oclgrind_counts_in_all_six(baize, tool, tmp_path):
    oclgrind = tool("oclgrind")
    if not Path("/usr/include/oclgrind/Plugin.h").exists():
        pytest.skip("liboclgrind-dev is not installed")
    Path("scene.yaml").write_text(SCENE)
    command = [BENCH / "work_groups.py", "--baize", baize.path, "scene.yaml", "--substeps=3"]
    done = subprocess.run([*command, "--after=1"], capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stderr  # So small a cloth cannot fill a GPU.
    assert "Only the first 3 of 6 substeps" in done.stdout
    cells = re.search(r"^\| all \|(.*)\|$", done.stdout, re.MULTILINE)[1].split("|")
    launches, _, work, longest, _, depth, megabytes, _ = (
        float(cell.strip(" %").replace(",", "")) for cell in cells
    )

    command = [oclgrind, "--inst-counts", "--compute-units", "132", baize.path, "run", "scene.yaml"]
    command += ["--backend=opencl,shape=gpu", "--frames=1", "--profile", "--report=report.json"]
    env = {"XDG_CACHE_HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    said = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    profile = json.loads(Path("report.json").read_text())["profile"]
    assert launches == sum(kernel["launches"] for kernel in profile)
    text = "".join(said.replace(",", "").split("Instructions executed")[-int(launches) :])
    instructions = re.findall(r"^ *(\d+) - ", text, re.MULTILINE)
    traffic = re.findall(r"(?:load|store) (?:global|constant) \((\d+) bytes", text)
    # The table has two decimals, and its bytes include a few that memcpy moves.
    assert 1e6 * work == pytest.approx(sum(map(int, instructions)), abs=1e4)
    assert 1e6 * megabytes == pytest.approx(sum(map(int, traffic)), abs=1e4)
    assert 1e6 * longest / 256 <= 1e3 * depth < 1e6 * longest < 1e6 * work


def test_set_up_and_an_attempt_that_overflows_are_left_out(work_groups):
    def launches(kernel, substeps, overflows=False):
        return [work_groups.Launch(kernel, 7, s, overflows, {"work": 10}) for s in substeps]

    run = launches("set_up", [9]) + launches("void", range(-1, 9), overflows=True)
    run += launches("rebuild", [-1]) + launches("start", [0]) + launches("step", range(9))
    kernels = work_groups.scale_to_frame(work_groups.first_substeps(run, 7, 3), 9)
    work = {name: counts["work"] for name, counts in kernels.items()}
    assert work == {"rebuild": 10, "start": 10, "step": 90}


def test_a_full_pair_buffer_is_read_from_the_plugins_line(work_groups):
    def line(used):
        words = {"used": used, "capacity": 100}
        pairs = [words.get(name, 0) for name in work_groups.field_names("PairCapacity")]
        counts = dict.fromkeys(work_groups.COUNTS, 1)
        return json.dumps({"kernel": "k", "Work": [0] * 8, "PairCapacity": pairs, **counts})

    parsed = work_groups.parse([line(100), line(101)])
    assert [launch.has_overflowed for launch in parsed] == [False, True]
