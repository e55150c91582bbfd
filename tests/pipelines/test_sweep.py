"""`baize sweep`, alone and under mpirun."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from outputs import files, read_csv, read_json

VARIED = ["--vary", "gravity=[[0, -1, 0], [0, -4, 0]]", "--vary", "drag=loguniform(1e-6,1e-4)"]
# Long enough to be caught halfway.
LONG = [*VARIED, "--seeds=4", "--set=solver.substeps=2000", "--frames=12", "--backend=cpu"]


def summary(folder="set"):
    return read_csv(Path(folder, "summary.csv"))


def times(folder="set"):
    return [path.stat().st_mtime_ns for path in sorted(Path(folder).glob("*/cloth.npy"))]


def reports(folder):
    return len(list(Path(folder).glob("*/report.json")))


def test_each_run_has_its_values_and_can_be_made_again_from_its_folder(baize, scene):
    baize("sweep", scene, *VARIED, "--seeds=3", "--out=set")
    rows = summary()
    assert [(row["seed"], row["gravity"]) for row in rows] == [
        (str(seed), gravity) for seed in range(3) for gravity in ("[0, -1, 0]", "[0, -4, 0]")
    ]
    drags = {float(row["drag"]) for row in rows}
    assert len(drags) == 6
    assert 1e-6 <= min(drags) < max(drags) <= 1e-4
    for row in rows:
        frames = np.load(f"set/{row['run']}/cloth.npy")
        fall = json.loads(row["gravity"])[1] * 0.1**2 / 2
        np.testing.assert_allclose(frames[6, 20:, 1] - frames[0, 20:, 1], fall, rtol=0.01)
    baize("run", "set/run-00003/scene.yaml", "--out=again.npy", "--report=again.json")
    assert Path("again.npy").read_bytes() == Path("set/run-00003/cloth.npy").read_bytes()
    assert read_json("again.json")["state_hash"] == rows[3]["state_hash"]


def test_the_distributions_have_their_shapes(baize):
    Path("a.yaml").write_text("{frames: 0, balls: [{}]}")
    varied = ["--vary=drag=uniform(2,4)", "--vary=balls.0.mass=loguniform(0.01,100)"]
    baize("sweep", "a.yaml", *varied, "--seeds=100", "--backend=cpu", "--out=set")
    drags = np.array([float(row["drag"]) for row in summary()])
    powers = np.log10([float(row["balls.0.mass"]) for row in summary()])
    even = np.linspace(0, 1, 100)
    # Kolmogorov's bound for 100 draws, at one in a thousand.
    assert np.abs(np.sort(drags - 2) / 2 - even).max() < 0.195
    assert np.abs(np.sort(powers + 2) / 4 - even).max() < 0.195
    assert abs(np.corrcoef(drags, powers)[0, 1]) < 0.33


def test_a_failed_run_does_not_stop_the_rest(baize, scene):
    absurd = "--set fps=0.01 --set solver.substeps=1 --set cloths.0.self_collision=false".split()
    varied = "--vary=gravity=[[1e6, 1e6, 1e6], [0, 1e9, 0], [0, 0, 0]]"
    result = baize("sweep", scene, *absurd, "--frames=2000", varied, "--out=set", status=3)
    assert "2 of 3 runs failed" in result.stderr
    blown, refused, fine = summary()
    assert [row["outcome"] for row in (blown, refused, fine)] == ["failed", "failed", "finished"]
    assert "finite" in blown["error"]
    assert "gravity" in refused["error"]


def test_a_second_call_makes_only_what_is_missing_or_changed(baize):
    mesh = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
    for name in "ab":
        Path(f"{name}.obj").write_text(mesh)
    Path("a.yaml").write_text("{frames: 2, cloths: [mesh: a.obj]}")
    sweep = ["sweep", "a.yaml", "--vary=cloths.0.mesh=[a.obj, b.obj]", "--out=set"]

    def remade(*more):
        before = times()
        baize(*sweep, *more)
        return [run for run, time in enumerate(times()) if time not in before[run : run + 1]]

    assert remade() == [0, 1]
    Path("a.yaml").write_text(Path("a.yaml").read_text() + " # a remark")
    assert remade() == []
    Path("b.obj").write_text(mesh.replace("v 1", "v 2"))
    assert remade() == [1]
    Path("set/run-00001/cloth.npy").unlink()
    assert remade() == [1]
    os.truncate("set/run-00000/cloth.npy", 200)
    assert remade() == [0]
    assert remade("--seeds=2") == [2, 3]
    assert remade("--seeds=2", "--set=drag=1") == [0, 1, 2, 3]


def test_a_run_that_is_made_again_loses_its_old_files_and_keeps_the_users(baize, scene):
    sweep = ["sweep", scene, "--write=f/%d.ply", "--out=set"]
    baize(*sweep)
    Path("set/run-00000/notes.npy").write_text("mine")
    before = files("set")
    assert ".usda" in baize.refuses(*sweep, "--write=typo.usd")
    Path("set/run-00000/f/3.ply").unlink()
    baize(*sweep)
    assert files("set") == before
    baize(*sweep, "--frames=1")
    assert sorted(os.listdir("set/run-00000/f")) == ["0.ply", "1.ply"]
    baize(*sweep, "--vary=drag=[-1, 1]", status=3)
    assert sorted(files("set/run-00000")) == ["notes.npy", "report.json", "scene.yaml"]


def test_a_scene_may_need_its_varied_keys(baize):
    Path("a.yaml").write_text("{frames: 1, seed: 5, cloths: [{}]}")
    baize("sweep", "a.yaml", "--vary=cloths.0.grid=[{particles: [2, 2]}]", "--out=set")
    assert [(row["seed"], row["outcome"]) for row in summary()] == [("5", "finished")]


def test_a_key_that_would_undo_an_earlier_one_is_refused(baize, scene):
    varied = ["--vary=cloths.0.material.density=[1, 2]", "--vary=cloths.0.material=[wool]"]
    assert "put it first" in baize.refuses("sweep", scene, *varied, "--out=set")


def test_a_scene_that_changes_stops_the_sweep(baize, scene):
    sweep = ["sweep", scene, *LONG, "--jobs=1", "--out=set"]
    process = baize.start(*sweep, until=lambda: reports("set") >= 1)
    process.send_signal(signal.SIGSTOP)
    scene.write_text(scene.read_text() + "fps: 30\n")
    assert "has changed during the sweep" in baize.stop(process, signal.SIGCONT)[1]
    assert process.returncode == 2
    assert not Path("set/summary.csv").exists()


def test_names_stay_plain_text(baize, scene):
    names = ["größe, 日本", "=1+1", "%s%n"]
    baize("sweep", scene, f"--vary=cloths.0.name={names!r}", "--out=100%d/é")
    rows = summary("100%d/é")
    assert [row["cloths.0.name"] for row in rows] == ["größe, 日本", "'=1+1", "%s%n"]
    for row, name in zip(rows, names, strict=True):
        report = json.loads(Path("100%d/é", row["run"], "report.json").read_text())
        assert report["cloths"][0]["name"] == name


@pytest.mark.parametrize(
    ("varied", "words"),
    [
        ("darg=[1, 2]", "nearest known key is 'drag'"),
        ("drag=1,2", "use a list"),
        ("drag=[]", "empty"),
        ("drag=[1, 2", "not a YAML list"),
        ("drag=uniform(2,1)", "the lower first"),
        ("drag=loguniform(0,1)", "above 0"),
        ("seed=[1, 2]", "--seeds"),
    ],
)
def test_a_fault_of_the_sweep_is_refused_before_any_run(baize, scene, varied, words):
    assert words in baize.refuses("sweep", scene, "--vary", varied, "--out=set")
    assert not Path("set").exists()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_sweep_goes_on(baize, scene, number):
    baize("sweep", scene, *LONG, "--jobs=3", "--out=whole")
    sweep = ["sweep", scene, *LONG, "--jobs=1", "--out=set"]
    process = baize.start(*sweep, until=lambda: reports("set") >= 1)
    process.send_signal(signal.SIGSTOP)
    assert "another sweep" in baize.refuses(*sweep)
    process.send_signal(number)
    baize.stop(process, signal.SIGCONT)
    assert reports("set") < 8
    assert "Skipped" in baize(*sweep).stderr
    assert files("set") == files("whole")


def frames_made(path="set/run-00000/cloth.npy"):
    try:
        return len(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError):
        return 0


ONE = ["--set=solver.substeps=2000", "--frames=24", "--backend=cpu", "--threads=1", "--forces"]
ONE += ["--write=cloth.npy", "--write={cloth}/%d.ply"]


def stop_a_run(baize, scene, number=signal.SIGTERM, *more):
    sweep = ["sweep", scene, *ONE, *more, "--out=set"]
    baize.stop(baize.start(*sweep, until=lambda: frames_made() > 5), number)
    assert reports("set") == 0
    return sweep


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_run_that_was_stopped_goes_on_from_where_it_was(baize, scene, number):
    baize("sweep", scene, *ONE, "--out=whole")
    often = ["--checkpoint-every=2"] * (number == signal.SIGKILL)
    sweep = stop_a_run(baize, scene, number, *often)
    early = Path("set/run-00000/sheet/3.ply")
    made = early.stat().st_mtime_ns
    assert "run-00000 was resumed" in baize(*sweep).stderr
    assert early.stat().st_mtime_ns == made
    assert files("set") == files("whole")


@pytest.mark.slow
def test_a_run_that_alone_was_killed_goes_on_too(baize, scene):
    baize("sweep", scene, *ONE, "--out=whole")
    sweep = ["sweep", scene, *ONE, "--checkpoint-every=2", "--out=set"]
    process = baize.start(*sweep, until=lambda: frames_made() > 5)
    (run,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(int(run), signal.SIGKILL)
    assert "signal 9" in process.communicate()[1]
    assert "run-00000 was resumed" in baize(*sweep).stderr
    assert files("set") == files("whole")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: os.truncate("set/run-00000/run.ckpt", 100),
        lambda: os.truncate("set/run-00000/cloth.npy", 200),
        lambda: Path("set/run-00000/cloth.npy").unlink(),
        lambda: Path("set/run-00000/patch/0.ply").unlink(),
    ],
    ids=["damaged checkpoint", "short output", "no output", "no first frame"],
)
def test_a_run_that_cannot_go_on_starts_again(baize, scene, spoil):
    baize("sweep", scene, *ONE, "--out=whole")
    sweep = stop_a_run(baize, scene)
    spoil()
    assert "was resumed" not in baize(*sweep).stderr
    assert files("set") == files("whole")


def test_a_stopped_run_that_is_outdated_loses_its_files_and_keeps_the_users(baize, scene):
    baize("sweep", scene, "--out=whole")
    stop_a_run(baize, scene)
    Path("set/run-00000/notes.npy").write_text("mine")
    baize("sweep", scene, "--out=set")
    assert files("set") == files("whole") | {"run-00000/notes.npy": b"mine"}


def test_a_file_that_a_later_run_reads_is_not_overwritten_by_an_earlier_one(baize):
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    sweep = ["sweep", "a.obj", "--frames=2", "--write=%d.obj", "--out=set"]
    baize(*sweep)
    before = files("set")
    varied = ["--vary=drag=[-1, 1]", "--vary=cloths.0.mesh=[a.obj, set/run-00000/2.obj]"]
    assert "set/run-00000/2.obj, an input" in baize.refuses(*sweep, *varied)
    assert files("set") == before
    baize(*sweep, varied[1], "--out=set/more")


@pytest.fixture
def mpirun(baize, tool):
    tool(str(Path(baize.path).with_name("baize-mpi")))
    return [tool("mpirun"), "--allow-run-as-root", "--oversubscribe", "-n", "2", baize.path]


@pytest.mark.slow
def test_two_ranks_give_the_same_files_also_after_a_kill(baize, scene, mpirun):
    def run(folder):
        words = [*mpirun, "sweep", scene, *LONG, "--out", folder]
        return subprocess.Popen(words, stderr=subprocess.PIPE, text=True)

    baize("sweep", scene, *LONG, "--out=alone")
    shared = run("shared")
    assert "by 2 processes" in shared.communicate()[1]
    assert shared.returncode == 0
    assert files("shared") == files("alone")

    killed = run("killed")
    baize.wait(killed, until=lambda: reports("killed") >= 1)
    for children in Path(f"/proc/{killed.pid}/task").glob("*/children"):
        for rank in children.read_text().split():
            os.kill(int(rank), signal.SIGKILL)
    killed.communicate()
    assert reports("killed") < 8
    again = run("killed")
    assert "Skipped" in again.communicate()[1]
    assert files("killed") == files("alone")


def test_without_mpi_the_ranks_refuse_and_do_not_each_make_every_run(baize, scene):
    shutil.copy(baize.path, "baize")
    env = {"OMPI_COMM_WORLD_SIZE": "2"}
    baize.path = "./baize"
    assert "baize-mpi" in baize.refuses("sweep", scene, "--out=set", env=env, status=3)
    assert not Path("set").exists()
