"""A run that finds the files of another: it loses no saved work, and never joins the two."""

import json
import os
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from outputs import files

STORED = Path(__file__).parents[1] / "stored"
BAKE = ["--backend=cpu", "--out=a.npy", "--out=f/%d.obj", "--report=a.json", "--checkpoint=a.ckpt"]
OUTPUTS = [
    *(f"--out=FOLDER/{name}" for name in ("a.npy", "a.pc2", "a.usda", "%d.obj", "%d.ply")),
    "--out=FOLDER/{cloth}.npy",
    "--balls-out=FOLDER/a.csv",
    "--forces-out=FOLDER/f.csv",
    "--events=FOLDER/a.jsonl",
    "--hashes=FOLDER/a.log",
]
# A ball bounces in the first frame.
EVENTFUL = ["--backend=cpu", "--set=colliders=[plane: {}]", "--set=balls.1.position=[-5, 0.04, 0]"]
EVENTFUL += ["--set=balls.1.velocity=[0, -2, 0]"]


def into(folder, outputs=OUTPUTS):
    return [output.replace("FOLDER", folder) for output in outputs]


def test_a_job_that_is_queued_again_is_refused_and_loses_nothing(baize, scene):
    job = ["run", scene, *BAKE, "--frames=10000", "--set=solver.substeps=2000"]
    baize.stop(baize.start(*job, until=Path("f/3.obj").exists), signal.SIGTERM)
    before = files()
    message = baize.refuses(*job)
    assert f"holds frame {len(np.load('a.npy')) - 1} " in message
    assert "--resume a.ckpt" in message
    assert "--overwrite" in message
    assert "--overwrite" in baize.refuses(*job, "--set=drag=1")
    assert files() == before

    baize(*job, "--overwrite", "--frames=1")
    assert len(np.load("a.npy")) == len(os.listdir("f")) == 2
    assert "from frame 1" in baize(*job, "--resume=a.ckpt", "--frames=2").stderr


def test_a_checkpoint_is_not_replaced_from_an_older_one(baize, scene):
    baize("run", scene, "--frames=2", "--checkpoint=early.ckpt")
    job = ["run", scene, "--resume=early.ckpt", "--checkpoint=late.ckpt"]
    baize(*job)
    assert "holds frame 6" in baize.refuses(*job)
    baize(*job, "--overwrite")
    baize("run", scene, "--resume=late.ckpt", "--checkpoint=early.ckpt")
    baize("run", scene, "--frames=1", "--set=drag=1", "--checkpoint=other.ckpt")
    assert "holds frame 1" in baize.refuses(*job, "--checkpoint=other.ckpt")


def test_a_checkpoint_that_is_given_up_does_not_outlast_its_outputs(baize, scene):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    job = ["run", scene, "--backend=cpu", "--out=a.npy", "--checkpoint=a.ckpt", "--overwrite"]
    baize(*job)
    baize(*job, "--resume=a.ckpt", "--frames=9", status=3, preexec_fn=limit_files)
    assert Path("a.ckpt").exists()
    baize(*job, status=3, preexec_fn=limit_files)
    assert not Path("a.ckpt").exists()


@pytest.mark.parametrize(
    "pattern", ["%d.obj", "%04d.ply", "{cloth}.%02d.obj", "f%d/a.ply", "%d0_%d.obj", "[a]*%d.obj"]
)
@pytest.mark.parametrize("change", ["--frames=2", "--every=5", "--set=until=rest"])
def test_a_sequence_holds_one_run(baize, pattern, change):
    Path("a.yaml").write_text(
        "{frames: 20, cloths: [{grid: {particles: [2, 2]}, pins: [{vertices: [0, 1, 2, 3]}]}]}"
    )
    baize("run", "a.yaml", f"--out=again/{pattern}", "--frames=25")
    baize("run", "a.yaml", f"--out=again/{pattern}", change)
    baize("run", "a.yaml", f"--out=once/{pattern}", change)
    assert 0 < len(files("once")) < 21
    assert files("again") == files("once")


def test_only_frames_of_the_sequence_are_deleted(baize, scene):
    baize("run", scene, "--out=%02d.obj")
    for name in "9.obj", "009.obj", "09.ply", "09.obj.bak", "a09.obj", "99999999999.obj":
        shutil.copy("06.obj", name)
    before = files()
    baize("run", scene, "--out=%02d.obj", "--frames=4")
    assert set(before) - set(files()) == {"05.obj", "06.obj"}


@pytest.mark.parametrize("extension", ["obj", "ply"])
def test_a_frame_from_another_program_is_neither_deleted_nor_joined(baize, scene, extension):
    Path(f"2024.{extension}").write_text("ply\nformat ascii 1.0\n# or whatever else\n")
    before = files()
    message = baize.refuses("run", scene, f"--out=%d.{extension}")
    assert f"2024.{extension}: it would play as a frame" in message
    assert files() == before


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize(
    ("every", "frame", "other_end"), [(1, 4, 6), (3, 4, 6), (4, 4, 6), (1, 4, 3)]
)
def test_resuming_refuses_the_output_of_another_run(baize, scene, output, every, frame, other_end):
    run = ["run", scene, *EVENTFUL, f"--every={every}"]
    baize(*run, *into("own", [output]), f"--frames={frame}", "--checkpoint=a.ckpt")
    baize(*run, *into("other", [output]), f"--frames={other_end}", "--set=gravity=[0, -5, 0]")
    before = files()
    assert "other/" in baize.refuses(*run, *into("other", [output]), "--resume=a.ckpt")
    assert files() == before


@pytest.mark.parametrize("every", [1, 3])
def test_a_runs_own_outputs_may_be_moved_and_resumed_again_and_again(baize, scene, every):
    run = ["run", scene, *EVENTFUL, f"--every={every}"]
    baize(*run, *into("whole"))
    baize(*run, *into("first"), "--frames=4", "--checkpoint=a.ckpt")
    Path("first").rename("moved")
    baize(*run, "--frames=4", "--resume=a.ckpt", "--checkpoint=a.ckpt")
    baize(*run, *into("moved"), "--resume=a.ckpt", "--backend=reference")
    baize(*run, *into("moved"), "--resume=a.ckpt")
    moved, whole = files("moved"), files("whole")
    assert [name for name in moved | whole if moved.get(name) != whole.get(name)] == []


@pytest.mark.parametrize("every", [1, 3])
def test_outputs_that_began_at_the_checkpoint_may_begin_there_again(baize, scene, every):
    run = ["run", scene, *EVENTFUL, f"--every={every}"]
    baize(*run, "--frames=4", "--checkpoint=a.ckpt")
    baize(*run, *into("late"), "--resume=a.ckpt")
    before = files("late")
    baize(*run, *into("late"), "--resume=a.ckpt")
    assert files("late") == before


@pytest.mark.parametrize("log", sorted(STORED.glob("*/frame-30.log")), ids=lambda p: p.parent.name)
def test_a_stored_hash_log_is_continued_whole(baize, log):
    shutil.copy(log, "a.log")
    resume = ["--resume", log.with_suffix(".ckpt"), "--frames=33", "--backend=cpu"]
    baize("run", log.with_name("scene.yaml"), *resume, "--hashes=a.log", "--report=a.json")
    stored, lines = (path.read_text().splitlines() for path in (log, Path("a.log")))
    assert lines[:-4] == stored[:-1]
    assert lines[-1] == f"33 {json.loads(Path('a.json').read_text())['state_hash']}"
    baize("compare", log, log)
