"""The experiments at the sizes that are quick. report.py runs them all, on both back ends.

Each tolerance is a little above the error in docs/validation.md. These scenes come to rest, so a
change in rounding hardly moves their results.
"""

import experiments
import numpy as np
import pytest
import shapes
from meshes import read_obj
from outputs import read_json
from sample_meshes import mesh_file

GENERATED = "sleeve.obj sleeve.ply dirty.obj mixed.obj folded.obj panels.obj"
PUBLIC = "dress_panels flag square_irregular_2k tshirt tshirt_dirty tshirt_folded vest_quads"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture
def lab(baize, baize_path):
    return experiments.Lab(baize_path, ["cpu,threads=1"])


@pytest.mark.parametrize(
    ("shape", "keys"),
    [
        (32, {"fps": 30}),
        (32, {"stretch": (100, 10), "along": "warp"}),
        ("irregular_square.obj", {"fps": 240}),
        ("irregular_square.obj", {"stretch": (1000, 100)}),
        slow(64, {"fps": 240}),
        slow("cloth_square_regular_441.obj", {"fps": 30}),
        slow("cloth_square_irregular_2k.obj", {"fps": 240}),
    ],
)
def test_a_hanging_sheet(lab, shape, keys):
    shape = shape if isinstance(shape, int) else mesh_file(shape)
    assert experiments.hanging(lab, shape, **keys).error == pytest.approx(0, abs=3e-5)


@pytest.mark.parametrize(
    ("strip", "gamma", "tolerance"),
    [
        (None, 1, 0.0015),
        (None, 100, 0.0125),
        (shapes.bias_strip, 30, 0.0025),
        (shapes.jittered_strip, 100, 0.008),
    ],
)
def test_a_cantilever(lab, strip, gamma, tolerance):
    result = experiments.cantilever(lab, gamma, strip and strip("strip.obj"))
    assert result.error == pytest.approx(0, abs=tolerance)


def test_a_catenary(lab):
    assert experiments.catenary(lab)[0].error == pytest.approx(0, abs=0.0022)


def test_a_sheet_reaches_its_terminal_speed(lab):
    assert experiments.terminal_speed(lab)[0].error == pytest.approx(0, abs=2e-5)


@pytest.mark.slow
def test_a_capstan(lab):
    assert abs(experiments.capstan_speed(lab, 0.985 * experiments.CAPSTAN)) < 0.001
    assert experiments.capstan_speed(lab, 1.005 * experiments.CAPSTAN) > 0.001


@pytest.mark.slow
@pytest.mark.parametrize("preset", [*experiments.DRAPE, "knit"])
def test_a_sheet_on_a_ball_rests_within_ten_seconds(lab, preset):
    lab.run("rest.yaml", material=preset, grid__particles=[24, 24])
    assert lab.report["settled"]


# The number of folds is chaotic, so this keeps to the published ranges.
@pytest.mark.slow
@pytest.mark.parametrize("preset", experiments.DRAPE)
@pytest.mark.parametrize(("rings", "shake"), [(20, 0), (25, 0.2)])
def test_a_preset_drapes_like_its_kind_of_cloth(lab, preset, rings, shake):
    low, high = experiments.DRAPE[preset]
    disc = shapes.ring_disc("disc.obj", rings, shake)
    assert low < experiments.drape_coefficient(lab, disc, preset) < high


@pytest.mark.slow
def test_max_stretch_holds_through_a_swing(lab):
    percentile, worst = experiments.limited_strains(lab, 48)
    assert 0.01 < percentile.max() < 0.02
    # docs/fabrics.md: in a jerk, edges pass the limit by under 1%.
    assert worst.max() < 0.02


@pytest.mark.parametrize(
    "name",
    [*GENERATED.split(), slow("cloth_hat.ply"), *(slow(f"cloth_{n}.obj") for n in PUBLIC.split())],
)
def test_a_mesh_stays_still_and_lands(lab, name):
    # The dress is fine and large, so here it gets a few frames.
    still, landed = experiments.real_mesh(lab, mesh_file(name), 2 if "dress" in name else 12)
    assert still < 3e-7
    assert np.isfinite(landed).all()
    assert landed[-1, :, 1].min() == pytest.approx(0.001, rel=0.01)


def test_a_mesh_sequence_shows_the_tear_and_npy_keeps_the_vertices(baize):
    scene = experiments.ROOT / "scenes" / "tear.yaml"
    outputs = ["--out=a.npy", "--out=%d.obj", "--every=20", "--report=a.json", "--frames=20"]
    stderr = baize(
        "run", scene, "--set=cloths.0.grid.particles=[21, 21]", "--backend=cpu", *outputs
    ).stderr
    assert "keep only the original vertices" in stderr
    points, faces = read_obj("20.obj")
    assert len(points) > 441
    assert len(faces) == 800
    np.testing.assert_allclose(np.load("a.npy")[-1], points[:441], rtol=1e-6)
    corners = points[np.array(faces)]
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max() < 0.1
    assert read_json("a.json")["stretch"]["max"] < 1
