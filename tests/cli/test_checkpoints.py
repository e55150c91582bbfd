"""Saving a run and going on from it. The right answer is the run that was never stopped."""

import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from outputs import read_json

MOMENTS = Path(__file__).parent / "moments"
STORED = Path(__file__).parents[1] / "stored"
NAMES = sorted(path.stem for path in MOMENTS.glob("*.yaml"))
TIMINGS = "setup_ms ms_per_frame buffer_bytes peak_resident_bytes".split()


def outputs(folder, cloth=True):
    files = {"hashes": "a.log", "report": "a.json", "checkpoint": "a.ckpt"}
    files |= {"balls-out": "a.csv", "events": "a.jsonl", "forces-out": "f.csv"}
    names = ["a.npy", "a.pc2", "a.usda", "%d.obj", "%d.ply"] if cloth else ["a.usda"]
    return [f"--{key}={folder}/{name}" for key, name in files.items()] + [
        f"--out={folder}/{name}" for name in names
    ]


def contents(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    report = json.loads(files["a.json"])
    return files | {"a.json": {key: report[key] for key in report if key not in TIMINGS}}


def assert_same(first, second):
    first, second = contents(first), contents(second)
    assert first["a.json"] == second["a.json"]
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def hashes(path):
    return [line for line in Path(path).read_text().splitlines() if line[:1].isdigit()]


@pytest.mark.parametrize("name", NAMES)
def test_100_and_100_frames_give_the_files_of_200(baize, name):
    def run(folder, *more):
        files = outputs(folder, cloth=name != "pool")
        files = [file for file in files if name != "asleep" or "forces" not in file]
        baize("run", MOMENTS / f"{name}.yaml", "--backend=cpu", "--every=10", *files, *more)

    run("whole", "--frames=200")
    run("halves", "--frames=100")
    run("halves", "--frames=200", "--resume=halves/a.ckpt")
    assert_same("whole", "halves")
    assert len({line.split()[-1] for line in hashes("whole/a.log")[95:105]}) == 10


def test_the_moments_are_what_they_say(baize):
    def vertices(frame):
        return Path(f"{frame}.obj").read_text().count("\nv ")

    baize("run", MOMENTS / "tearing.yaml", "--frames=130", "--every=10", "--out=%d.obj")
    assert vertices(0) < vertices(100) < vertices(130)

    baize("run", MOMENTS / "pool.yaml", "--frames=120", "--events=a.jsonl")
    times = [json.loads(line)["time"] for line in Path("a.jsonl").read_text().splitlines()]
    assert sum(time < 100 / 60 for time in times) > 9
    assert max(times) > 100 / 60

    contact = ["run", MOMENTS / "contact.yaml", "--frames=100"]
    baize(*contact, "--out=with.npy")
    baize(*contact, "--out=without.npy", "--set=cloths.0.self_collision=false")
    assert np.abs(np.load("with.npy")[-1] - np.load("without.npy")[-1]).max() > 0.003


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_run_goes_to_opencl_and_back(baize, opencl, name):
    run = ["run", MOMENTS / f"{name}.yaml"]
    baize(*run, "--backend=cpu", "--frames=200", "--hashes=whole.log")
    parts = [*run, "--hashes=parts.log", "--checkpoint=a.ckpt"]
    baize(*parts, "--backend=cpu", "--frames=100")
    baize(*parts, "--backend=opencl", "--frames=120", "--resume=a.ckpt")
    baize(*parts, "--backend=cpu", "--frames=200", "--resume=a.ckpt")
    assert hashes("parts.log") == hashes("whole.log")


def test_a_run_goes_to_the_reference_and_back(baize, scene):
    baize("run", scene, "--backend=cpu", "--out=whole.npy")
    for backend, frames in ("cpu", 2), ("reference", 4), ("cpu", 6):
        resume = ["--resume=a.ckpt"] * (frames > 2)
        files = ["--out=parts.npy", "--checkpoint=a.ckpt"]
        baize("run", scene, "--backend", backend, "--frames", frames, *files, *resume)
    np.testing.assert_allclose(np.load("parts.npy"), np.load("whole.npy"), atol=1e-5)


def test_outputs_that_ran_ahead_are_cut_back(baize, scene):
    baize("run", scene, *outputs("whole"), "--frames=9")
    baize("run", scene, *outputs("cut"), "--frames=3")
    shutil.copy("cut/a.ckpt", "early.ckpt")
    baize("run", scene, *outputs("cut"), "--frames=14", "--resume=early.ckpt")
    baize("run", scene, *outputs("cut"), "--frames=9", "--resume=early.ckpt", "--overwrite")
    assert_same("whole", "cut")


def test_an_output_that_is_new_starts_at_the_checkpoint(baize, scene):
    baize("run", scene, "--out=whole.npy", "--hashes=whole.log")
    baize("run", scene, "--frames=4", "--checkpoint=a.ckpt")
    baize("run", scene, "--resume=a.ckpt", "--out=late.npy", "--hashes=late.log")
    late = np.load("late.npy")
    assert np.isnan(late[:4]).all()
    assert np.array_equal(late[4:], np.load("whole.npy")[4:])
    assert hashes("late.log") == hashes("whole.log")[4:]
    baize("compare", "late.log", "whole.log")


def test_an_output_that_lacks_frames_is_refused_and_kept(baize, scene):
    baize("run", scene, "--frames=4", "--checkpoint=a.ckpt")
    for option, name in ("--out", "a.npy"), ("--out", "a.usda"), ("--balls-out", "a.csv"):
        baize("run", scene, "--frames=1", option, name)
        before = Path(name).read_bytes()
        assert name in baize.refuses("run", scene, "--resume=a.ckpt", option, name)
        assert Path(name).read_bytes() == before


def test_the_output_of_another_run_is_refused_and_kept(baize, scene):
    baize("run", scene, "--frames=4", "--checkpoint=a.ckpt", "--out=a.npy")
    baize("run", scene, "--set=drag=9", "--out=b.npy")
    before = Path("b.npy").read_bytes()
    assert "of another run" in baize.refuses("run", scene, "--resume=a.ckpt", "--out=b.npy")
    assert Path("b.npy").read_bytes() == before
    resume = ["run", scene, "--resume=a.ckpt"]
    baize(*resume, "--checkpoint=a.ckpt")
    assert "--every 1" in baize.refuses(*resume, "--every=2", "--out=a.npy")


def test_until_rest_ends_at_the_same_frame(baize):
    Path("a.yaml").write_text(
        "{until: rest, drag: 5, frames: 300, colliders: [plane: {}],"
        " cloths: [{grid: {particles: [5, 5]}, translate: [0, 0.05, 0]}]}"
    )
    baize("run", "a.yaml", "--hashes=whole.log")
    last = len(hashes("whole.log")) - 1
    assert 15 < last < 300
    baize("run", "a.yaml", "--hashes=parts.log", "--checkpoint=a.ckpt", "--frames", last - 5)
    baize("run", "a.yaml", "--hashes=parts.log", "--resume=a.ckpt")
    assert hashes("parts.log") == hashes("whole.log")


def test_compare_starts_from_a_checkpoint(baize, scene):
    baize("run", scene, "--frames=4", "--checkpoint=a.ckpt")
    baize("compare", scene, "--a=cpu", "--b=cpu,simd=portable", "--resume=a.ckpt")
    differing = baize("compare", scene, "--a=cpu", "--b=reference", "--resume=a.ckpt", status=1)
    assert "frame 5" in differing.stdout


def test_a_damaged_checkpoint_is_refused(baize, scene):
    baize("run", scene, "--frames=2", "--checkpoint=a.ckpt")
    whole = Path("a.ckpt").read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
        for at in (9, 20, 70, len(whole) // 2, len(whole) - 1)
    ]
    for damaged in [*flipped, whole[:-1], whole[:64], whole[:9], whole + b"\0"]:
        Path("b.ckpt").write_bytes(damaged)
        message = baize.refuses("run", scene, "--resume=b.ckpt", "--out=b.npy")
        assert "b.ckpt: the checkpoint is damaged" in message
    assert "not a checkpoint" in baize.refuses("run", scene, "--resume", scene)
    assert "No such file" in baize.refuses("run", scene, "--resume=missing.ckpt")
    assert not Path("b.npy").exists()


def test_changed_physics_and_inputs_are_refused_and_changed_looks_are_not(baize):
    mesh = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
    Path("a.obj").write_text(mesh)
    Path("a.yaml").write_text("{frames: 3, cloths: [mesh: a.obj]}")
    baize("run", "a.yaml", "--checkpoint=a.ckpt")
    resume = ["run", "a.yaml", "--resume=a.ckpt"]
    baize(*resume, "--frames=5", "--set=cloths.0.color=[1,0,0]", "--set=camera.fov=50")
    for change, part in {
        "drag=1": "drag",
        "cloths.0.material.density=0.3": "the material of cloth 0",
        "seed=1": "seed",
        "fps=30": "fps",
        "solver.substeps=7": "solver.substeps",
        "balls=[{}]": "the number of balls",
    }.items():
        message = baize.refuses(*resume, "--set", change)
        assert f"of another scene: the first thing that differs is {part}" in message
    assert "raise it" in baize.refuses(*resume, "--frames=2")
    Path("a.obj").write_text(mesh.replace("v 1", "v 1.001"))
    assert "the mesh or grid of cloth 0" in baize.refuses(*resume)


def test_the_layout_is_as_documented(baize, scene):
    baize("run", scene, "--checkpoint=a.ckpt", "--report=a.json", "--out=a.npy")
    report = read_json("a.json")
    data = Path("a.ckpt").read_bytes()
    magic, version, real, scene_hash, frame, note_bytes = struct.unpack_from("<8sIIQII", data)
    assert (magic, version, real, frame) == (b"baizeckp", 2, 4, 6)
    assert f"{scene_hash:016x}" == report["scene_hash"]

    (count,) = struct.unpack("<Q", data[-16:-8])
    directory = len(data) - 16 - 32 * count
    at, sections = 64 + note_bytes, {}
    for name, size in struct.iter_unpack("<24sQ", data[directory:-16]):
        sections[name.rstrip(b"\0").decode()] = data[at : at + size]
        at += size
    assert at == directory
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text()
    assert [name for name in sections if f"`{name}`" not in manual] == []
    positions = np.frombuffer(sections["position"], "<f4", offset=8).reshape(3, -1).T
    np.testing.assert_allclose(positions, np.load("a.npy")[-1], atol=1e-6)


each_stored = pytest.mark.parametrize(
    "folder", sorted(STORED.glob("format-*")), ids=lambda path: path.name
)


def test_the_format_that_is_written_has_a_stored_sample(baize, scene):
    baize("run", scene, "--frames=1", "--checkpoint=a.ckpt")
    head = Path("a.ckpt").read_bytes()[:12]
    assert head in [path.read_bytes()[:12] for path in STORED.glob("*/frame-30.ckpt")]


@each_stored
def test_a_stored_checkpoint_opens_whole(baize, folder):
    """`expected.npy` has the saved frame, and the one that its release made ten frames later."""
    saved, later = np.load(folder / "expected.npy")
    resume = ["--resume", folder / "frame-30.ckpt", "--frames=40", "--backend=cpu"]
    baize("run", folder / "scene.yaml", *resume, "--out=a.npy", "--out=%d.obj", "--balls-out=a.csv")
    frames = np.load("a.npy")
    assert np.array_equal(frames[30], saved)
    assert Path("30.obj").read_text().count("\nv ") == len(saved) + 12  # those that tears made
    # With 26 or 950 substeps for 59, the torn cloth, which flaps, errs by up to 9% of its travel,
    # and the others by 5%. Moves that are left in the old substeps make both over 20%.
    travel = np.linalg.norm(later - saved, axis=1)
    error = np.linalg.norm(frames[40] - later, axis=1)
    torn, others = slice(25), slice(25, None)
    assert error[torn].mean() < 0.2 * travel[torn].mean()
    assert error[others].max() < 0.1 * travel[others].max()

    stored, balls = (
        np.loadtxt(path, str, delimiter=",", skiprows=1) for path in (folder / "balls.csv", "a.csv")
    )
    balls = balls[: len(stored)]
    assert list(balls[:, -1]) == list(stored[:, -1])
    # Converting to other substeps rounds each speed once more.
    np.testing.assert_allclose(balls[:, :-1].astype(float), stored[:, :-1].astype(float), rtol=1e-6)


@each_stored
def test_a_stored_checkpoint_opens_whatever_presets_and_defaults_have_become(baize, folder):
    resume = ["run", folder / "presets.yaml", "--resume", folder / "presets.ckpt"]
    resumed = baize(*resume, "--report=a.json")
    assert "from frame 1" in resumed.stderr
    (then,) = struct.unpack_from("<Q", (folder / "presets.ckpt").read_bytes(), 16)
    is_retuned = f"{then:016x}" != read_json("a.json")["scene_hash"]
    assert ("a preset or a default of this scene has changed" in resumed.stderr) == is_retuned
    assert "of another scene" in baize.refuses(*resume, "--set=cloths.2.material=wool")
