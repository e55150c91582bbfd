"""`baize bench`."""

import json
from pathlib import Path

import pytest

SHEET = {
    "grid": {"size": [1, 1], "particles": [9, 9]},
    "self_collision": False,
    "material": {
        "density": 0.2,
        "thickness": 0.01,
        "friction": 0.5,
        "springs": {"structural": "rigid", "shear": "rigid", "bend": "rigid"},
    },
}
SCENES = {
    "hang": {"cloths": [{**SHEET, "pins": [{"vertices": list(range(9))}]}]},
    "drape": {
        "cloths": [{**SHEET, "translate": [0, 0.35, 0]}],
        "colliders": [{"sphere": {"radius": 0.25}, "friction": 0.5}],
    },
}


def bench(baize, *arguments):
    return json.loads(baize("bench", "--size", 9, "--json", *arguments).stdout)


@pytest.mark.parametrize("name", SCENES)
def test_the_built_in_scenes_are_the_documented_ones(baize, name):
    Path("scene.yaml").write_text(json.dumps(SCENES[name]))
    baize("run", "scene.yaml", "--backend", "cpu", "--report", "a.json")
    report = json.loads(Path("a.json").read_text())
    result = bench(baize, "--scene", name, "--backend", "cpu", "--substeps", "auto")
    assert (result["scene"], result["size"], result["frames"]) == (name, 9, 120)
    assert result["stretch"]["max"] > result["stretch"]["mean"] > 0
    for key in ("stretch", "substeps", "backend", "device", "layout", "buffer_bytes"):
        assert result[key] == report[key]


def test_derived_figures_follow_from_the_measured_ones(baize):
    result = bench(baize, "--substeps", 7, "--frames", 3)
    assert (result["substeps"], result["frames"]) == (7, 3)
    assert result["launches"] > 0
    assert result["ns_per_particle_substep"] == pytest.approx(result["ms_per_frame"] * 1e6 / 81 / 7)
    assert result["bytes_per_particle"] == pytest.approx(result["buffer_bytes"] / 81)


def test_warming_up_a_device_does_not_change_the_result(baize, opencl):
    on_device = bench(baize, "--backend", "opencl", "--frames", 10)
    assert on_device["backend"] == "opencl"
    assert on_device["stretch"] == bench(baize, "--backend", "cpu", "--frames", 10)["stretch"]


def test_the_text_gives_the_figures_of_the_json(baize):
    result = bench(baize, "--frames", 10)
    text = baize("bench", "--size", 9, "--frames", 10).stdout
    assert f"hang, 9 x 9, 10 frames of {result['substeps']} substep" in text
    assert "ms per frame" in text
    assert "ns per particle per substep" in text
    assert f"mean {result['stretch']['mean']:.3%}, max {result['stretch']['max']:.2%}" in text
    assert f"{result['launches']} per substep" in text
    assert f"{result['bytes_per_particle']:.0f} bytes per particle" in text
