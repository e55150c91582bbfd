"""What the commands do with `auto`, on PoCL devices that layers/disguise.c passes off as GPUs."""

import re
from pathlib import Path

import pytest
from outputs import read_json

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
# Large enough to gain from a GPU, with few kernels to compile.
LARGE = """\
frames: 1
solver: {substeps: 2}
cloths: [{grid: {particles: [400, 400]}, material: {springs: {}}, self_collision: false}]
"""
POOL = "{table: 9ft, rack: {}, shots: [{speed: 2, noise: {aim: 1}}]}"
# The shape that other tests have compiled already.
SHAPE = "--shape=cpu"


@pytest.fixture
def gpus(baize_path, opencl):
    """gpus("old", "") is the `env` of a machine with an old GPU and a good one."""
    if not POCL.exists():
        pytest.skip("only PoCL can list several devices")
    return lambda *faults: {
        "OCL_ICD_VENDORS": str(POCL),
        "POCL_DEVICES": " ".join(["pthread"] * len(faults)),
        "OPENCL_LAYERS": str(Path(baize_path).parent / "tests" / "libdisguise.so"),
        "DISGUISE": ";".join(faults),
    }


@pytest.fixture
def large(baize):
    Path("large.yaml").write_text(LARGE)
    return "large.yaml"


def contexts(stderr):
    return [int(number) for number in re.findall(r"disguise: a context on (\d+)", stderr)]


def test_a_small_scene_stays_on_the_cpu_and_loads_no_driver(baize, scene, gpus):
    stderr = baize("run", scene, "--report=a.json", env=gpus("")).stderr
    report = read_json("a.json")
    assert report["backend"] == "cpu"
    assert "too small to gain" in report["backend_reason"]
    assert f"Because:  {report['backend_reason']}\n" in stderr
    assert "disguise" not in stderr
    assert "disguise" not in baize("sweep", scene, "--seeds=2", "--out=set", env=gpus("")).stderr
    assert "the drivers are loaded" in baize("devices", env=gpus("old")).stderr


def test_a_large_scene_gets_the_best_gpu_and_the_bits_of_the_cpu(baize, large, gpus):
    env = gpus("integrated", "old", "inexact", "busy", "", "")
    stderr = baize("run", large, SHAPE, "--report=a.json", env=env).stderr
    # The world takes over the context of the self-test, and the rest are never opened.
    assert contexts(stderr) == [2, 3, 4]
    report = read_json("a.json")
    assert re.fullmatch(
        r"it is the largest of 2 suitable discrete GPUs; opencl:1 .* has OpenCL 1\.1.*; "
        r"opencl:2 .* fails the arithmetic self-test; opencl:3 .*CL_DEVICE_NOT_AVAILABLE.*",
        report["backend_reason"],
    )
    baize("run", large, "--backend=cpu", "--report=b.json")
    on_cpu = read_json("b.json")
    assert (report["backend"], on_cpu["backend_reason"]) == ("opencl", None)
    assert report["state_hash"] == on_cpu["state_hash"]
    baize("run", large, SHAPE, "--device=0", "--report=c.json", env=gpus(""))
    assert report["buffer_bytes"] == read_json("c.json")["buffer_bytes"]


def test_with_no_suitable_gpu_a_large_scene_runs_on_the_cpu(baize, large, gpus, no_opencl):
    stderr = baize("run", large, SHAPE, env=gpus("cramped", "inexact")).stderr
    assert re.search("Back end: cpu .*\nBecause:  no GPU is suitable; opencl:0 .*opencl:1 ", stderr)
    assert "Because:  there is no OpenCL GPU\n" in baize("run", large, env=no_opencl).stderr


@pytest.mark.parametrize(
    ("fault", "complaint"), [("old", "has OpenCL 1.1"), ("cramped", "256 bytes of kernel arg")]
)
def test_a_named_device_that_cannot_run_is_refused_unopened(baize, scene, gpus, fault, complaint):
    stderr = baize("run", scene, "--device=1", env=gpus("", fault), status=3).stderr
    assert re.search(f"error: opencl:1 .*{complaint}", stderr)
    assert contexts(stderr) == []


def test_the_listing_says_what_auto_picks_and_why(baize, gpus):
    stdout = baize("devices", env=gpus("integrated", "old", "inexact", "")).stdout
    _, first, old, inexact, _, choice = stdout.split("\n\n")
    assert "integrated GPU" in first
    assert re.search(r"usable +NO: .*OpenCL 1\.1", old)
    assert re.search("exact +NO", inexact)
    assert choice.startswith("auto picks opencl:3, as it is the only suitable discrete GPU; ")


def test_a_sweep_shares_its_runs_among_the_suitable_gpus(baize, large, gpus):
    env = gpus("integrated", "", "inexact", "")
    stderr = baize("sweep", large, SHAPE, "--seeds=2", "--out=set", env=env).stderr
    assert sorted(re.findall(r"finished in .*, on opencl:(\d)", stderr)) == ["1", "3"]


def test_shots_chooses_for_its_batch(baize, gpus):
    Path("pool.yaml").write_text(POOL)
    shots = ["shots", "pool.yaml", "--frames=1", "--threads=1", "--report=a.json"]
    for flags, reason in [
        (["--count=2"], "too small"),
        (["--count=8000"], "no GPU is suitable"),
        (["--count=8000", "--batch=4"], "too small"),
    ]:
        baize(*shots, *flags, env=gpus("old"))
        assert reason in read_json("a.json")["backend_reason"]


def test_bench_measures_the_peaks_of_the_back_end_that_it_timed(baize, gpus):
    result = baize("bench", "--size=4", "--frames=1", env=gpus(""))
    assert "GB/s measured" in result.stdout
    assert "disguise" not in result.stderr
