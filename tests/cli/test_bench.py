"""`baize bench`."""

import json
from pathlib import Path

import pytest
from outputs import read_json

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
PINS = [{"vertices": list(range(9))}]
SCENES = {
    "hang": {"cloths": [{**SHEET, "pins": PINS}]},
    "drape": {
        "cloths": [{**SHEET, "translate": [0, 0.35, 0]}],
        "colliders": [{"sphere": {"radius": 0.25}, "friction": 0.5}],
    },
    "fabric": {"cloths": [{"grid": SHEET["grid"], "self_collision": False, "pins": PINS}]},
    "pile": {
        "cloths": [
            {
                "grid": SHEET["grid"],
                "material": {"thickness": 0.25 / 8},
                "rotate": [88, 0, 3],
                "translate": [0, 0.545, 0],
            }
        ],
        "colliders": [{"plane": {}, "friction": 0.5}],
    },
    "cotton": {
        "air": {},
        "cloths": [
            {
                "grid": SHEET["grid"],
                "translate": [0, 0.35, 0],
                "material": {"preset": "cotton", "bend": 2.3e-6},
            }
        ],
        "colliders": [{"sphere": {"radius": 0.25}}, {"plane": {"point": [0, -0.25, 0]}}],
    },
}


def bench(baize, *arguments):
    return json.loads(baize("bench", "--size", 9, "--json", "--no-peaks", *arguments).stdout)


@pytest.mark.parametrize("name", SCENES)
def test_the_built_in_scenes_are_the_documented_ones(baize, name):
    Path("scene.yaml").write_text(json.dumps(SCENES[name]))
    baize("run", "scene.yaml", "--backend", "cpu", "--report", "a.json")
    report = read_json("a.json")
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


def test_a_device_gives_the_same_result(baize, opencl):
    on_device = bench(baize, "--backend", "opencl", "--frames", 10)
    assert on_device["backend"] == "opencl"
    assert on_device["stretch"] == bench(baize, "--backend", "cpu", "--frames", 10)["stretch"]


def test_the_text_gives_the_figures_of_the_json(baize):
    result = bench(baize, "--frames", 10)
    text = baize("bench", "--size", 9, "--frames", 10, "--no-peaks").stdout
    assert f"hang, 9 x 9, 10 frames of {result['substeps']} substep" in text
    assert "ms per frame" in text
    assert "ns per particle per substep" in text
    assert f"mean {result['stretch']['mean']:.3%}, max {result['stretch']['max']:.2%}" in text
    assert f"{result['launches']} per substep" in text
    assert f"{result['bytes_per_particle']:.0f} bytes per particle" in text


def test_the_mesh_stretches_about_as_the_square_of_the_step(baize):
    flags = ["--scene=mesh", "--size=40", "--frames=40"]
    coarse, fine = (bench(baize, *flags, "--substeps", n)["stretch"] for n in (4, 8))
    assert 2 < coarse["mean"] / fine["mean"] < 5


def test_what_a_scene_lacks_is_null(baize):
    result = bench(baize, "--frames=1")
    assert result["preroll_frames"] == 0
    assert [result[key] for key in ("preroll_ms", "end_crossings", "seam_gap")] == [None] * 3


def test_the_cover_lands_on_its_figure_and_crosses_nothing(baize):
    flags = ["--scene=cover", "--size=12", "--backend=cpu"]
    falling, landed = (bench(baize, *flags, "--frames", n) for n in (5, 40))
    assert falling["stretch"]["max"] < 1e-3 < landed["stretch"]["mean"]
    assert (landed["end_crossings"], landed["warnings"]) == (0, [])


def test_the_dress_is_sewn_in_a_preroll_that_counts_as_set_up(baize):
    result = bench(baize, "--scene=dress", "--size=24", "--frames=2", "--backend=cpu")
    assert (result["preroll_frames"], result["frames"], result["warnings"]) == (35, 2, [])
    assert result["timed_substeps"] <= 2 * result["substeps"]
    assert result["setup_ms"] >= result["preroll_ms"]
    assert result["bytes_per_particle"] == pytest.approx(result["buffer_bytes"] / 24**2)
    # The panels start 0.3 m apart, and their cells are 0.04 m wide or more.
    assert result["seam_gap"] < 0.01
    # Sides that do not match would stretch each other by half.
    assert result["stretch"]["max"] < 0.25


def test_the_text_gives_the_preroll_the_crossings_and_the_seams(baize):
    flags = ["--scene=dress", "--size=16", "--frames=1", "--backend=cpu"]
    result = bench(baize, *flags)
    text = baize("bench", "--no-peaks", *flags).stdout
    assert "Preroll:  35 frames in" in text
    assert f"Contact:  {result['end_crossings']} crossing" in text
    assert f"open by {result['seam_gap']:.3g} m" in text


def test_only_some_substeps_of_a_large_sheet_are_timed(baize):
    result = bench(baize, "--size=513", "--backend=cpu")
    assert (result["frames"], result["timed_substeps"]) == (0, 32)
    assert result["stretch"]["mean"] is None
    each = result["ns_per_particle_substep"] * 513**2 / 1e6
    assert result["ms_per_frame"] == pytest.approx(each * result["substeps"])


def test_breaks_have_a_ball_for_each_particle_and_none_overlaps(baize):
    result = bench(baize, "--scene=breaks", "--size=8", "--backend=cpu")
    assert result["bytes_per_particle"] == pytest.approx(result["buffer_bytes"] / 64)
    assert 0 <= result["overlap"] < 1e-4
    assert result["bytes_per_particle_substep"] is None


def test_utilisation_is_relative_to_the_measured_peaks(baize):
    result = json.loads(baize("bench", "--size=9", "--json", "--backend=cpu").stdout)
    for share, amount in [("bandwidth", "bytes"), ("arithmetic", "flops")]:
        rate = result[f"{amount}_per_particle_substep"] * 1e9 / result["ns_per_particle_substep"]
        assert result[f"{share}_share"] == pytest.approx(rate / result[f"peak_{amount}_per_second"])
    # Position, its low part and the move are each read twice and written once, at the least.
    assert result["bytes_per_particle_substep"] > 3 * 3 * 12


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_a_profile_counts_each_launch_and_changes_nothing(baize, backend, request):
    if backend == "opencl":
        request.getfixturevalue("opencl")
    flags = ["--backend", backend, "--substeps=7", "--frames=3"]
    plain, result = bench(baize, *flags), bench(baize, "--profile", *flags)
    assert plain["profile"] == []
    assert result["stretch"] == plain["stretch"]
    launches = {row["kernel"]: row["launches"] for row in result["profile"]}
    assert launches == {"seed_buckling": 3, "grid_project": 21, "collide_and_advance": 21}
    assert 0 < sum(row["ms"] for row in result["profile"]) <= 3 * result["ms_per_frame"]


def test_a_run_prints_its_profile_and_reports_it(baize):
    Path("scene.yaml").write_text(json.dumps(SCENES["fabric"]))
    flags = ["--backend=cpu", "--frames=2", "--profile", "--report=a.json"]
    assert "grid_fabric" in baize("run", "scene.yaml", *flags).stderr
    report = read_json("a.json")
    launches = {row["kernel"]: row["launches"] for row in report["profile"]}
    assert launches.pop("seed_buckling") == 2
    assert set(launches.values()) == {2 * report["substeps"]}
