"""Mesh files from end to end: PLY, `weld` and `subdivide`."""

import struct
from pathlib import Path

import numpy as np
import pytest
from meshes import write_obj

CODES = {
    "char": "b",
    "uint8": "B",
    "short": "h",
    "ushort": "H",
    "int32": "i",
    "uint": "I",
    "int64": "q",
    "float": "f",
    "float64": "d",
}

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"


@pytest.mark.parametrize(("order", "endian"), [("<", "little"), (">", "big")])
@pytest.mark.parametrize(("kind", "code"), CODES.items())
def test_binary_ply_of_any_type_and_byte_order(baize, kind, code, order, endian):
    far = {"B": 200, "H": 40000, "I": 70000, "f": -2.5, "d": -2.5}.get(code, -100)
    points = [(0, 0, 0), (3, 1, 0), (3, 1, far), (0, 0, far)]
    header = f"""ply
format binary_{endian}_endian 1.0
element vertex 4
property {kind} z
property list {kind} double weights
property {kind} x
property {kind} y
element face 1
property uchar flags
property list {kind} {kind} vertex_indices
end_header
"""
    body = b"".join(struct.pack(f"{order}2{code}d2{code}", z, 1, 0.5, x, y) for x, y, z in points)
    body += struct.pack(f"{order}B5{code}", 9, 4, 3, 2, 1, 0)
    Path("quad.ply").write_bytes(header.encode() + body)
    baize("run", "quad.ply", "--backend=cpu", "--frames=0", "--out=a.npy", "--out=%d.obj")
    np.testing.assert_array_equal(np.load("a.npy")[0], points)
    assert "\nf 4 3 2 1\n" in Path("0.obj").read_text()


def test_welded_triangle_soup_hangs_like_its_mesh_and_keeps_its_vertices(baize):
    """It has vertices enough for several tiles, most of whose slots are empty."""
    side = 16
    points = np.array([(x, 0, z) for z in range(side) for x in range(side)]) / (side - 1)
    cells = [v for v in range(side * (side - 1)) if (v + 1) % side]
    corners = np.array([(v, v + side, v + 1, v + 1, v + side, v + side + 1) for v in cells]).ravel()
    meshes = {"mesh": (points, corners), "soup": (points[corners], np.arange(len(corners)))}
    for name, (vertices, faces) in meshes.items():
        lines = [f"v {x} {y} {z}" for x, y, z in vertices]
        lines += [f"f {a} {b} {c}" for a, b, c in faces.reshape(-1, 3) + 1]
        Path(f"{name}.obj").write_text("\n".join(lines))
        keys = ["--set=cloths.0.weld=true", "--set=cloths.0.pins=[{box: [[0, 0, 0], [1, 0, 0]]}]"]
        result = baize(
            "run", f"{name}.obj", *keys, "--backend=cpu", "--frames=10", f"--out={name}.npy"
        )
        assert "warning" not in result.stderr
    mesh, soup = np.load("mesh.npy"), np.load("soup.npy")
    assert mesh[-1, -1, 1] < -0.1
    # The particles are in another order, which changes only the rounding of sums.
    np.testing.assert_allclose(soup, mesh[:, corners], rtol=0, atol=1e-5)


@pytest.mark.parametrize(
    ("cloth", "status", "message"),
    [
        ("mesh: m.obj, weld: -1", 2, "s.yaml:1: cloths.0.weld is -1; use 0 to"),
        ("mesh: m.obj, weld: tight", 2, "must be splits, true, false or a distance in metres"),
        ("mesh: m.obj, weld: 1", 2, "cloths.0.weld leaves the mesh no area"),
        ("mesh: m.obj, subdivide: 1.5", 2, "cloths.0.subdivide must be a whole number"),
        ("mesh: m.obj, subdivide: 15", 3, "s.yaml:1: cloths.0.subdivide is 15, and each round"),
        ("mesh: m.obj, subdivide: 4000000000", 3, " or less"),
        ("grid: {}, subdivide: 1", 2, "make a grid finer with grid.particles"),
        ("grid: {}, weld: true", 2, "cloths.0.weld is for meshes"),
    ],
)
def test_a_bad_weld_or_subdivide_is_refused(baize, cloth, status, message):
    Path("m.obj").write_text(TRIANGLE)
    Path("s.yaml").write_text(f"cloths: [{{{cloth}}}]")
    assert message in baize.refuses("run", "s.yaml", status=status)


def test_a_mesh_that_stands_for_a_scene_is_not_overwritten(baize):
    Path("0.obj").write_text(TRIANGLE)
    assert "0.obj" in baize.refuses("run", "0.obj", "--out=%d.obj")
    assert Path("0.obj").read_text() == TRIANGLE


@pytest.mark.parametrize(
    ("size", "keys", "warns"),
    [
        (170, "", True),
        (170, "scale: 0.01", False),
        (1.7, "", False),
        (1.7, "scale: 100", False),
        (1.7, "cache: centimetres.npy", True),
    ],
)
def test_a_collider_in_centimetres_gets_a_warning(baize, size, keys, warns):
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 0, 1)], float)
    write_obj("m.obj", size * corners, [range(3)])
    np.save("centimetres.npy", [170 * corners])
    Path("s.yaml").write_text(f"colliders: [{{name: body, mesh: m.obj, {keys}}}]")
    advice = "collider 'body' is 170 m across; if its mesh is in centimetres, use 'scale: 0.01'"
    told = baize("run", "s.yaml", "--frames=0").stderr
    assert (advice in told, "warning" in told) == (warns, warns)


@pytest.mark.parametrize(
    ("collider", "message"),
    [
        ("mesh: m.obj, weld: -1", "colliders.0.weld is -1; use 0 to"),
        ("mesh: m.obj, weld: 2", "colliders.0.weld leaves the mesh no area"),
        ("plane: {}, weld: true", "weld"),
    ],
)
def test_a_bad_weld_of_a_collider_is_refused(baize, collider, message):
    Path("m.obj").write_text(TRIANGLE)
    Path("s.yaml").write_text(f"colliders: [{{{collider}}}]")
    assert message in baize.refuses("run", "s.yaml")
