"""baize check."""

import json
import os
from pathlib import Path

import pytest
from outputs import read_json
from sample_meshes import mesh_file

# Two triangles in centimetres, which do not share the ends of their common edge.
SEAM = "v 0 0 0\nv 80 0 0\nv 0 0 60\nv 80 0 0\nv 0 0 60\nv 80 0 60\nf 1 3 2\nf 4 5 6\n"


def check(baize, *arguments, **options):
    return json.loads(baize("check", *arguments, "--json", **options).stdout)


def test_it_foretells_a_run_without_opencl(baize, scene, no_opencl):
    options = [
        "--frames=2",
        "--set=cloths.0.grid.particles=[40, 30]",
        "--set=solver.max_substeps=3",
    ]
    found = check(baize, scene, *options, env=no_opencl)
    assert os.listdir() == [scene.name]
    baize("run", scene, *options, "--backend=cpu", "--report=r.json", "--out=a.npy")
    report = read_json("r.json")
    assert found["fits"]
    assert found["warnings"]
    for key in "particles balls frames substeps substeps_reason buffer_bytes warnings".split():
        assert found[key] == report[key]
    assert found["cloths"][0].pop("grid") == {"particles": [40, 30], "size": [0.4, 0.3]}
    assert found["cloths"][0] == report["cloths"][0]
    assert os.path.getsize("a.npy") == 128 + 3 * found["frame_bytes"]
    text = baize("check", scene, *options, env=no_opencl).stdout
    assert f"Substeps: 3 a frame, set by {report['substeps_reason']}\n" in text
    assert f"Warning:  {report['warnings'][0]}\n" in text


def test_it_counts_paths_and_springs(baize, scene):
    assert "Motion:" not in baize("check", scene).stdout
    options = [
        "--set=cloths.0.pins.0.path={hermite: {end: 1}}",
        "--set=colliders=[{plane: {}}, {plane: {}, path: {turn: {angle: 5, end: 1}}}]",
        "--set=balls.0.path={spring: {target: [1, 0, 0]}}",
        "--set=springs=[{a: {ball: 0}, b: {ball: 1}, frequency: 1}]",
    ]
    found = check(baize, scene, *options)
    assert (found["paths"], found["scene_springs"]) == (3, 1)
    assert "Motion:   3 paths, 1 spring\n" in baize("check", scene, *options).stdout


def test_it_tells_of_the_table_and_shots(baize, scene):
    assert "Pool:" not in baize("check", scene).stdout
    assert check(baize, scene)["table"] is None
    assert "Pool:     no table, 1 shot\n" in baize("check", scene, "--set=shots.0.speed=1").stdout
    Path("pool.yaml").write_text("table: 9ft\nrack: nine\nshots: [{speed: 8}, {speed: 1}]\n")
    found = check(baize, "pool.yaml")
    assert found["table"] == {"length": 2.54, "width": 1.27, "pockets": "closed"}
    assert (found["balls"], found["shots"]) == (10, 2)
    text = baize("check", "pool.yaml", "--set=table.pockets=nets").stdout
    assert "Pool:     a table of 2.54 x 1.27 m (pockets: nets), 2 shots\n" in text


def test_a_mesh_gets_its_size_defects_and_hints(baize):
    path = Path("my files/a: [b].OBJ")
    path.parent.mkdir()
    path.write_text(SEAM)
    assert "weld      joins 2 vertices more" in baize("check", path).stdout
    text = baize("check", path, "--set=cloths.0.weld=false").stdout
    for part in ["6 vertices, 2 faces", "2 pieces", "80 x 0 x 60 m", "coincident vertices: 2"]:
        assert part in text
    assert "'scale: 0.01' (0.8 m)" in text
    assert "'weld: true'" in text

    advice = [f"--set=cloths.0.{key}" for key in ["scale=0.01", "weld=true", "subdivide=1"]]
    found = check(baize, path, *advice)
    mesh = found["cloths"][0]["mesh"]
    assert found["warnings"] == []
    assert (found["particles"], mesh["vertices"], mesh["welded_vertices"]) == (12, 4, 2)
    assert (mesh["pieces"], mesh["edges"], mesh["boundary_edges"]) == (1, 5, 4)
    assert (mesh["area"], mesh["bounds"]) == (0.48, [[0, 0, 0], [0.8, 0, 0.6]])
    assert (mesh["shortest_edge"], mesh["mean_edge"], mesh["longest_edge"]) == (0.6, 0.76, 1)
    assert "subdivide adds 6 vertices" in baize("check", path, *advice).stdout


def test_a_scene_that_is_too_big_still_gets_its_sizes(baize, scene):
    if check(baize, scene)["machine_bytes"] > 60e9:
        pytest.skip("this machine might hold the largest scene")
    huge = "--set=cloths.0.grid.particles=[16000, 16000]"
    found = check(baize, scene, huge, status=3)
    assert (found["fits"], found["substeps"], found["particles"]) == (False, None, 16000**2 + 9)
    assert found["host_bytes"] > found["machine_bytes"]
    assert found["buffer_bytes"] > 12 * 16000**2
    result = baize("check", scene, huge, status=3)
    assert "Memory:   at least " in result.stdout
    assert "too big" in result.stderr


def test_a_bad_mesh_is_named_once(baize):
    Path("m.obj").write_text("v 0 0 0\nv 1 0\n")
    assert baize.refuses("check", "m.obj").startswith("baize: error: m.obj:2: a vertex needs")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("panels.obj", {"pieces": 3}),
        ("sleeve.ply", {"vertices": 144, "triangles": 242}),
        (
            "irregular_square.obj",
            {"area": pytest.approx(1), "bounds": [[-0.5, 0, -0.5], [0.5, 0, 0.5]]},
        ),
        (
            "dirty.obj",
            {
                "degenerate_faces": 3,
                "coincident_vertices": 3,
                "miswound_edges": 4,
                "shortest_edge": 0,
            },
        ),
        ("body.obj", {"pieces": 2, "boundary_edges": 3}),
        ("ring.obj", {"boundary_edges": 0}),
        ("negative_indices.obj", {"unused_vertices": 1}),
        ("cloth_dress_panels.obj", {"pieces": 14}),
        ("cloth_hat.ply", {"vertices": 579, "triangles": 1099}),
        ("cloth_square_irregular_2k.obj", {"area": 1, "bounds": [[-0.5, 0, -0.5], [0.5, 0, 0.5]]}),
        (
            "cloth_tshirt_dirty.obj",
            {
                "degenerate_faces": 88,
                "coincident_vertices": 44,
                "miswound_edges": 104,
                "shortest_edge": 0,
            },
        ),
        ("collider_mannequin.obj", {"pieces": 8, "boundary_edges": 124}),
        ("collider_spot.obj", {"boundary_edges": 0}),
        ("loader_negative_indices.obj", {"unused_vertices": 4}),
    ],
)
def test_meshes_have_their_known_counts(baize, name, expected):
    mesh = check(baize, mesh_file(name))["cloths"][0]["mesh"]
    counts = mesh | mesh["defects"]
    assert {key: counts[key] for key in expected} == expected
