"""tests/bench/work_groups.py, against kernels whose counts are known and baize's own profile."""

import json
import re
import shutil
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
# One scrap is thrown so hard at another, on a floor, that there are impact zones.
IMPACT = """\
solver: {substeps: 1}
fps: 1200
cloths:
  - grid: {size: [0.1, 0.05], particles: [6, 2]}
    translate: [0, 0.001, 0]
    material: {stretch: 5, shear: 2}
  - grid: {size: [0.04, 0.04], particles: [3, 2]}
    translate: [0, 0.004, 0.002]
    velocity: [9, -25, 0]
    material: {stretch: 5, shear: 2}
colliders: [{plane: {}}]
"""
# In each group, 3 items make 1,000 atomics and load 1,000 floats, and so do 2 after a barrier.
KNOWN_WORK = """
    for (int items = 3; items >= 2; --items) {
        for (int i = ITEM < items ? 1000 : 0; i > 0; --i) {
            ATOMIC_READ((GLOBAL int *)buffers->move);
            (void)*(GLOBAL volatile float *)buffers->move;
            (void)*(LOCAL volatile float *)scratch;
        }
        BARRIER();
    }
"""


@pytest.fixture
def work_groups(monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    return __import__("work_groups")


@pytest.fixture
def count(baize, tool, work_groups, tmp_path):
    """count(code) counts the second frame, with that code at the start of collide_and_advance."""
    tool("clang-15")
    Path("scene.yaml").write_text(SCENE)

    def run(code):
        folder = tmp_path / f"with_{len(code)}"
        shutil.copytree(Path(baize.path).with_name("kernels"), folder / "kernels")
        source = folder / "kernels/cloth.cl"
        start = "KERNEL(collide_and_advance)\n{"
        source.write_text(source.read_text().replace(start, start + code))
        options = work_groups.read_options(["--baize", baize.path, "scene.yaml", "--after=1"])
        options.baize = folder / "baize"
        options.baize.symlink_to(baize.path)
        launches = work_groups.count_frame(options, folder)
        return work_groups.sum_by_kernel(launches)["collide_and_advance"]

    return run


@pytest.mark.slow
def test_the_table_has_the_launches_of_a_frame(baize, tool):
    tool("clang-15")
    Path("scene.yaml").write_text(SCENE)
    command = [BENCH / "work_groups.py", "--baize", baize.path, "scene.yaml", "--after=1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "All 6 substeps" in done.stdout, done.stderr
    assert done.returncode == 1  # So small a cloth cannot fill a GPU.
    launches = dict(re.findall(r"^\| (\w+) \| (\d+) ", done.stdout, re.MULTILINE))

    baize("run", "scene.yaml", "--backend=cpu", "--frames=1", "--profile", "--report=report.json")
    profile = json.loads(Path("report.json").read_text())["profile"]
    assert launches.pop("all") == str(sum(row["launches"] for row in profile))
    assert launches == {row["kernel"]: str(row["launches"]) for row in profile}


@pytest.mark.slow
def test_known_work_is_counted(count):
    before, after = count(""), count(KNOWN_WORK)
    added = {name: after[name] - before[name] for name in after}
    groups, launches = after["groups"], after["launches"]
    assert groups > launches == 6
    assert added["atomics"] == 5000 * groups
    assert added["bytes"] == 4 * 5000 * groups
    # Three accesses, and at most an addition, a comparison and a branch. All items add a little.
    assert 3 * 5000 * groups <= added["work"] < 7 * 5000 * groups
    assert added["longest"] / launches == pytest.approx(added["work"] / groups, rel=0.01)
    assert added["depth"] / added["longest"] == pytest.approx(2 / 5, rel=0.15)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [("if (work.substep == 5) { return; }", "state hash"), ("if (ITEM) BARRIER();", "barrier")],
)
def test_a_wrong_kernel_is_not_counted(count, code, message):
    with pytest.raises(SystemExit, match=message):
        count(code)


@pytest.mark.slow
def test_phases_that_share_tickets_count_in_turn(baize, tool, work_groups, tmp_path_factory):
    tool("clang-15")
    Path("scene.yaml").write_text(IMPACT)

    def zones(*flags):
        options = work_groups.read_options(["--baize", baize.path, "scene.yaml", *flags])
        launches = work_groups.count_frame(options, tmp_path_factory.mktemp("count"))
        return work_groups.sum_by_kernel(launches)["move_impact_zones"]

    alone, shared = zones(), zones("--share-tickets")
    assert alone["groups"] == 1 < shared["groups"]
    assert alone["longest"] == alone["work"]
    # The zone is so small that most phases have one ticket with work, so sharing gains little.
    assert 0.3 * alone["longest"] < shared["longest"] < alone["longest"]


def test_set_up_and_an_attempt_that_is_rewound_are_left_out(work_groups):
    def launches(kernel, frame, substeps):
        return [{"kernel": kernel, "frame": frame, "substep": substep} for substep in substeps]

    set_up = launches("set_up", 0, [0]) + launches("set_up", 7, [9])
    void = launches("void", 7, range(-1, 9)) + launches("void", 8, [0]) + [{"rewound": True}]
    frame = launches("step", 7, range(-1, 9)) + launches("review", 8, [0])
    assert work_groups.last_attempt(set_up + frame, 7) == frame
    assert work_groups.last_attempt(set_up + void + frame, 7) == frame
