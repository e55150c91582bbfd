"""Meshes that an exporter has split. The right answer is the mesh that was never split."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from meshes import joined, obj_text, read_obj, ring, sheet, split, write_obj
from outputs import read_json
from sample_meshes import mesh_file

STORED = Path(__file__).parents[1] / "stored" / "splits"
CPU = ("--backend=cpu", "--threads=1")

each_split = pytest.mark.parametrize("how", ["seams", "faces"])


def real(*names):
    return [pytest.param(name, marks=pytest.mark.slow) for name in names]


def load(name):
    """The mesh, with its lowest corner at the origin and its longest side 1 m."""
    points, faces = read_obj(mesh_file(f"{name}.obj"))
    return (points - points.min(0)) / np.ptp(points, axis=0).max(), faces


def run(baize, scene, *more):
    """Its frames and its report."""
    Path("a.yaml").write_text(json.dumps(scene))
    baize("run", "a.yaml", *CPU, "--out=a.npy", "--report=a.json", *more)
    return np.load("a.npy"), read_json("a.json")


def check(baize, scene):
    Path("a.yaml").write_text(json.dumps(scene))
    return json.loads(baize("check", "a.yaml", "--json").stdout)


def survey(baize, text, **keys):
    Path("a.obj").write_text(text)
    return check(baize, {"cloths": [{"mesh": "a.obj", **keys}]})["cloths"][0]["mesh"]


@each_split
@pytest.mark.parametrize(
    "name",
    [
        "sheet",
        "ring",
        "sleeve",
        "mixed",
        *real("cloth_tshirt", "cloth_vest_quads", "cloth_square_irregular_2k"),
    ],
)
def test_split_cloth_moves_as_the_whole_and_is_pinned_by_its_own_numbers(baize, name, how):
    points, faces = load(name)
    origins, cut = split(points, faces, how)
    held = np.argsort(points @ [0, -1, 0.01], kind="stable")[:5]
    copies = [int(np.flatnonzero(origins == v)[-1]) for v in held]

    def hang(points, faces, pinned):
        write_obj("a.obj", points, faces)
        cloth = {"mesh": "a.obj", "material": "cotton", "pins": [{"vertices": pinned}]}
        return run(baize, {"frames": 8, "cloths": [cloth]})

    whole, told = hang(points, faces, held.tolist())
    parts, report = hang(points[origins], cut, copies)
    assert np.abs(whole[-1] - whole[0]).max() > 0.05
    assert np.array_equal(parts[-1, copies], parts[0, copies])
    assert len(np.unique(parts[-1], axis=0)) == len(points)
    assert len(report["warnings"]) == len(told["warnings"])
    # The particles are in another order, which changes the rounding of sums.
    np.testing.assert_allclose(parts, whole[:, origins], rtol=0, atol=2e-5)


@each_split
@pytest.mark.parametrize(
    "name", ["ring", "body", *real("collider_spot", "collider_mannequin", "collider_mean_body")]
)
def test_a_split_body_moves_cloth_as_the_whole_does(baize, name, how):
    """The cloth starts cutting through the top of it, where it matters what is solid."""
    points, faces = load(name)
    origins, cut = split(points, faces, how)
    top = points[points[:, 1].argmax()]
    grid = {"size": [0.3, 0.3], "particles": [24, 24]}
    cloth = {"grid": grid, "material": "cotton", "translate": list(top - [0, 0.003, 0])}

    def cover(points, faces, frames=10, **keys):
        write_obj("a.obj", points, faces)
        np.save("rise.npy", [points, np.add(points, [0, 0.02, 0])])
        body = {"mesh": "a.obj", "cache": {"file": "rise.npy", "fps": 5}, **keys}
        return run(baize, {"frames": frames, "cloths": [cloth], "colliders": [body]})

    whole, told = cover(points, faces)
    parts, report = cover(points[origins], cut)
    # Many loose triangles are slow to collide with.
    loose, _ = cover(points[origins], cut, 10 if len(faces) < 10_000 else 2, weld=False)
    assert report["crossings"] == told["crossings"]
    assert np.array_equal(parts, whole)
    assert np.abs(loose - whole[: len(loose)]).max() > 1e-4


def beside(mesh, x=0.4, z=0):
    return np.add(mesh[0], [x, 0, z]), mesh[1]


def turned_over(mesh):
    return mesh[0], [face[::-1] for face in mesh[1]]


def as_objects(*meshes):
    firsts = np.cumsum([0, *(len(points) for points, _ in meshes)])
    return "".join(f"o part{m}\n" + obj_text(*mesh, firsts[m]) for m, mesh in enumerate(meshes))


HALVES = obj_text(*joined(sheet(), beside(sheet())))
LEFT_SIDE, RIGHT_SIDE = [4, 9, 14, 19, 24], [25, 30, 35, 40, 45]


@pytest.mark.parametrize(
    ("text", "keys", "pieces"),
    [
        pytest.param(HALVES, {}, 1, id="halves"),
        pytest.param(obj_text(*joined(sheet(), turned_over(beside(sheet())))), {}, 1, id="wound"),
        pytest.param(HALVES, {"weld": False}, 2, id="kept"),
        pytest.param(obj_text(*joined(sheet(), sheet())), {}, 2, id="layers"),
        pytest.param(obj_text(*joined(sheet(), turned_over(sheet()))), {}, 2, id="lining"),
        pytest.param(obj_text(*joined(sheet(), beside(sheet(), z=0.4))), {}, 2, id="corner"),
        pytest.param(obj_text(*joined(sheet(), beside(sheet(), 0.4001))), {}, 2, id="near"),
        pytest.param(as_objects(sheet(), beside(sheet())), {}, 2, id="objects"),
        pytest.param(as_objects(sheet(), beside(sheet())), {"weld": True}, 1, id="told"),
        pytest.param(HALVES, {"seams": {"a": LEFT_SIDE, "b": RIGHT_SIDE}}, 2, id="panels"),
        pytest.param(HALVES + "l 5 26\nl 25 46\n", {"seams": "mesh"}, 2, id="stitched"),
    ],
)
def test_only_splits_are_closed(baize, text, keys, pieces):
    found = survey(baize, text, **keys)
    assert (found["pieces"], found["welded_vertices"]) == (pieces, 5 if pieces == 1 else 0)


def test_surfaces_that_touch_along_a_line_come_out_whole_in_any_order_of_faces(baize):
    """One ring lies on another along half a circle."""
    points, faces = ring()
    upper = np.add(points, [0, 0.2, 0])
    upper[points[:, 0] > 1e-9, 1] += 0.01
    points, faces = joined((points, faces), (upper, faces))
    faces = [faces[f] for f in np.random.default_rng(2).permutation(len(faces))]
    origins, cut = split(points, faces, "faces")
    found = survey(baize, obj_text(points[origins], cut))
    assert (found["pieces"], found["vertices"]) == (2, len(points))
    assert (found["boundary_edges"], found["defects"]["non_manifold_edges"]) == (0, 0)


def test_split_layers_each_find_their_own_other_half(baize):
    half, other = sheet(), beside(sheet())
    found = survey(baize, obj_text(*joined(half, other, half, other)))
    assert (found["pieces"], found["welded_vertices"]) == (2, 10)


@pytest.mark.parametrize("subdivide", [0, 1])
@pytest.mark.parametrize("link", ["seams", "springs"])
def test_a_panel_that_touches_another_stays_whole_until_it_is_sewn(baize, link, subdivide):
    """The first piece is a panel, and the other two are the halves of a second, which falls."""
    write_obj("a.obj", *joined(sheet(), beside(sheet()), beside(sheet(), 0.8)))
    pins = [{"vertices": list(range(25))}, {"vertices": [54, 74]}]
    ends = {"a": {"cloth": 0, "vertex": 4}, "b": {"cloth": 0, "vertex": 25}}
    links = {
        "seams": {"a": LEFT_SIDE, "b": RIGHT_SIDE, "begin": 1},
        "springs": [{**ends, "stiffness": 1e-6}],
    }
    scene = {"cloths": [{"mesh": "a.obj", "subdivide": subdivide, "pins": pins}], link: links[link]}
    last = run(baize, scene, "--frames=8")[0][-1]
    assert last[RIGHT_SIDE, 1].max() < -0.05
    assert np.array_equal(last[29:50:5], last[50:75:5])
    found = check(baize, scene)["cloths"][0]["mesh"]
    assert (found["pieces"], found["vertices"], found["welded_vertices"]) == (2, 70, 5)


def test_a_spring_between_pieces_that_others_join_keeps_every_split(baize):
    quarters = [beside(sheet(2, 2), x, z) for z in (0, 0.1) for x in (0, 0.1)]
    write_obj("a.obj", *joined(*quarters))
    spring = {"a": {"cloth": 0, "vertex": 3}, "b": {"cloth": 0, "vertex": 12}, "stiffness": 1}
    found = check(baize, {"cloths": [{"mesh": "a.obj"}], "springs": [spring]})
    assert found["cloths"][0]["mesh"]["pieces"] == 4
    assert any("stays split where its mesh is" in warning for warning in found["warnings"])


@pytest.mark.parametrize(("name", "count"), [("panels", 3), ("cloth_dress_panels", 14)])
def test_the_panels_of_a_garment_stay_as_they_are(baize, name, count):
    points, faces = load(name)
    found = survey(baize, obj_text(points, faces))
    assert (found["pieces"], found["welded_vertices"]) == (count, 0)
    origins, cut = split(points, faces, "faces")
    soup = survey(baize, obj_text(points[origins], cut))
    assert (soup["pieces"], soup["vertices"]) == (count, len(points))


def test_sides_that_a_cache_parts_stay_apart(baize):
    """A patch falls through the doors that have opened under it."""
    doors, faces = joined(sheet(), beside(sheet()))
    write_obj("a.obj", doors, faces)
    np.save("open.npy", [doors, doors + np.repeat([[-0.2, 0, 0], [0.2, 0, 0]], 25, axis=0)])
    cloth = {"grid": {"size": [0.1, 0.1], "particles": [4, 4]}, "translate": [0.4, 0.05, 0.2]}
    for cache, falls in (None, False), ("open.npy", True):
        scene = {"cloths": [cloth], "colliders": [{"mesh": "a.obj", "cache": cache}]}
        assert (run(baize, scene, "--frames=15")[0][-1, :, 1].max() < -0.1) == falls


def test_a_body_with_gaps_is_welded_within_a_distance(baize):
    """The fin passes through the middle of the gap."""
    write_obj("a.obj", *joined(sheet(), beside(sheet(), 0.402)))
    grid = {"size": [0.02, 0.02], "particles": [2, 2]}
    fin = {"grid": grid, "rotate": [0, 0, 90], "translate": [0.401, 0.002, 0.22]}
    for weld, is_crossed in (0.001, False), (0.003, True):
        found = check(baize, {"cloths": [fin], "colliders": [{"mesh": "a.obj", "weld": weld}]})
        assert (found["crossings"] > 0) == is_crossed


def test_a_checkpoint_of_split_cloth_goes_on_as_it_was_welded(baize):
    Path("a.obj").write_text(HALVES)
    scene = {"cloths": [{"mesh": "a.obj", "pins": [{"vertices": [0, 20]}]}]}
    whole, _ = run(baize, scene, "--frames=6")
    run(baize, scene, "--frames=3", "--checkpoint=a.ckpt")
    resume = ["--frames=6", "--resume=a.ckpt"]
    kept = baize.refuses("run", "a.yaml", *resume, "--set=cloths.0.weld=false")
    assert "the weld of a cloth differs" in kept
    assert np.array_equal(run(baize, scene, *resume)[0], whole)


def test_a_run_of_the_first_release_goes_on_with_its_cloth_in_two(baize):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    saved = np.load("run.npy")
    log = Path("run.log").read_text().split("\n10 ")[0]
    outputs = ["--out=run.npy", "--hashes=run.log"]
    resumed = baize("run", "scene.yaml", *CPU, "--frames=14", "--resume=run.ckpt", *outputs)
    assert "cloth 'halves' stays split where its mesh is" in resumed.stderr
    frames = np.load("run.npy")
    assert np.array_equal(frames[:11], saved)
    assert Path("run.log").read_text().startswith(log)
    # The half with no pins falls freely, and is not drawn back to the other.
    fall = -9.81 / 2 * (14 / 60) ** 2
    np.testing.assert_allclose(frames[14, 9:18, 1], fall, rtol=0.02)
    assert not frames[14, :9, 1].any()
