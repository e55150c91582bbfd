"""Each fault gets one clear message and its exit status, and no file is touched."""

import os
from pathlib import Path

import pytest

KEPT = {
    "--out": "a.npy",
    "--balls-out": "a.csv",
    "--forces-out": "f.csv",
    "--hashes": "a.log",
    "--report": "a.json",
}
CLOTH = "cloths:\n  - grid: {particles: [3, 3]}\n"


def folder_contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refused(baize):
    """Runs over an earlier run's outputs, and returns the message that baize refuses with."""

    def run(*arguments, **options):
        for name in [*KEPT.values(), "a.pc2", "0.obj"]:
            Path(name).write_text("last night's work")
        before = folder_contents()
        outputs = [f"{option}={name}" for option, name in KEPT.items()]
        outputs += ["--out=a.pc2", "--out=%d.obj", "--out=new/b.npy"]
        message = baize.refuses("run", *outputs, *arguments, **options)
        assert folder_contents() == before
        return message

    return run


def test_a_missing_scene(refused):
    message = refused("nowhere.yaml")
    assert "nowhere.yaml" in message
    assert "No such file" in message


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        pytest.param("fps: 60\ngravity: [0, -1, 0]]\n", 2, [], id="malformed"),
        pytest.param("fps: 60\ngravty: [0, -1, 0]\n", 2, ["gravty", "gravity"], id="unknown key"),
        pytest.param("fps: 60\nframes: 3\nfps: 30\n", 3, ["fps"], id="repeated key"),
        pytest.param(CLOTH + "    pins: [{vertices: [0, 9]}]\n", 3, ["9", "range"], id="pin range"),
        pytest.param(
            CLOTH + "    pins:\n      - box: [[5, 5, 5], [6, 6, 6]]\n",
            4,
            ["selects nothing"],
            id="empty pin",
        ),
        pytest.param(
            CLOTH + "    material: {density: -0.2}\n", 3, ["density", "-0.2"], id="density"
        ),
        pytest.param(CLOTH + "    translate: [0, .nan, 0]\n", 3, ["translate"], id="NaN"),
        pytest.param("cloths:\n  - mesh: nowhere.obj\n", 2, ["nowhere.obj"], id="missing mesh"),
    ],
)
def test_a_fault_in_the_scene_is_given_its_line(refused, text, line, words):
    Path("bad.yaml").write_text(text)
    message = refused("bad.yaml")
    assert message.startswith(f"baize: error: bad.yaml:{line}:")
    assert message.count("\n") == 1
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("fourth_line", ["f 1 2 7", "v 0 nan 0", "v 1 one 1"])
def test_a_fault_in_a_mesh_is_given_its_line(refused, fourth_line):
    Path("bad.obj").write_text(f"v 0 0 0\nv 1 0 0\nv 0 0 1\n{fourth_line}\nf 1 2 3\n")
    Path("bad.yaml").write_text("cloths: [{mesh: bad.obj}]")
    assert "bad.obj:4:" in refused("bad.yaml")


@pytest.mark.parametrize("override", ["cloths.0.material.density=-1", "fsp=30", "fps"])
def test_a_fault_in_an_override_names_it(refused, scene, override):
    assert override in refused(scene, "--set", override)


def test_no_opencl_platform(refused, scene, no_opencl):
    message = refused(scene, "--backend", "opencl", status=3, env=no_opencl)
    assert "OpenCL" in message
    assert "nvidia.icd" in message


@pytest.mark.parametrize("device", ["99", "abacus"])
def test_no_such_device(refused, scene, opencl, device):
    assert device in refused(scene, "--device", device, status=3)


@pytest.mark.slow
def test_a_cloth_too_big_for_the_device(refused, scene, opencl):
    pocl = [index for index, text in enumerate(opencl) if "Portable Computing Language" in text]
    if not pocl:
        pytest.skip("only PoCL can be told to have little memory")
    arguments = ["--set=cloths.0.grid.particles=[6000, 6000]", "--frames=0", f"--device={pocl[0]}"]
    message = refused(scene, *arguments, status=3, env={"POCL_MEMORY_LIMIT": "1"})
    assert "memory" in message or "buffer" in message


def test_output_too_big_for_the_disk(refused, scene):
    huge = ["--set=cloths.0.grid.particles=[300, 300]", "--frames=1000000000"]
    assert "free" in refused(scene, *huge, status=3)


@pytest.mark.parametrize("option", KEPT)
def test_an_output_that_cannot_be_created(refused, scene, option):
    assert "scene.yaml/x.npy" in refused(scene, option, "scene.yaml/x.npy", status=3)


@pytest.mark.parametrize("option", ["--balls-out", "--forces-out", "--hashes", "--report"])
@pytest.mark.parametrize("victim", ["./scene.yaml", "./a.npy"])
def test_an_output_on_top_of_the_scene_or_another_output(refused, scene, option, victim):
    assert os.path.basename(victim) in refused(scene, option, victim)


def test_compare_keeps_its_outputs_too(baize, scene, no_opencl):
    for name in ("gap.csv", "gap.svg"):
        Path(name).write_text("last night's work")
    before = folder_contents()
    outputs = ["--csv", "gap.csv", "--plot", "gap.svg"]
    assert "OpenCL" in baize.refuses("compare", scene, *outputs, status=3, env=no_opencl)
    assert "fps" in baize.refuses("compare", scene, *outputs, "--set", "fps=-1")
    assert "a.npy" in baize.refuses("compare", "a.npy", "b.npy", *outputs)
    assert "scene.yaml" in baize.refuses("compare", scene, "--b", "cpu", "--csv", scene)
    assert folder_contents() == before
