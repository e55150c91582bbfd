"""The meshes that tests take by name: public ones from ../shared/meshes, and generated ones with
the same features and defects, which need no download."""

import struct
from pathlib import Path

import numpy as np
import pytest
from meshes import PUBLIC, irregular_square, joined, obj_text, ring, sheet, write_obj


def sleeve(n=12):
    """A curved, open surface of irregular triangles, 11 units long."""
    points, faces = irregular_square(n)
    along, angle = points[:, 0], 5 * points[:, 2]
    radius = 2 + along
    return np.stack([11 * along, radius * np.cos(angle), radius * np.sin(angle)], 1), faces


def dirty():
    """Has 3 degenerate faces on 3 doubled vertices, and 4 miswound edges round one face."""
    points, faces = sheet(6, 6)
    faces[12].reverse()
    faces += [[v + 1, 36 + v, v] for v in range(3)]
    return np.vstack([points, points[:3]]), faces


def mixed():
    """Quads and triangles, some of each wound the other way."""
    points, quads = sheet(8, 8)
    faces = quads[::2] + [half for q in quads[1::2] for half in (q[:3], [q[0], *q[2:]])]
    return points, [face[::-1] if f % 5 == 0 else face for f, face in enumerate(faces)]


def folded():
    """Two layers that start through each other."""
    points, faces = irregular_square(8)
    tilted = points * 0.8 + np.outer(points[:, 0], [0, 0.1, 0])
    return joined((points, faces), (tilted, faces))


def panels():
    """Three curved panels, which are not sewn and nearly touch."""
    points, faces = sleeve(6)
    return joined(*((np.add(points, [11.01 * k, 0, 0]), faces) for k in range(3)))


def body():
    """A closed part that passes through another, in which there is a hole of 3 edges."""
    points, faces = ring()
    return joined((points, faces), (np.add(points, [0.25, -0.03, 0]), faces[1:]))


def ply_bytes(points, faces):
    """Binary, with a colour on each face."""
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    header += [f"property uchar {color}" for color in ("red", "green", "blue")]
    rows = [struct.pack(f"<B{len(face)}i3B", len(face), *face, 200, 10, 0) for face in faces]
    return b"".join(
        ["\n".join([*header, "end_header\n"]).encode(), points.astype("<f4").tobytes(), *rows]
    )


GENERATED = {
    "sheet": lambda: sheet(9, 9),
    "irregular_square": lambda: irregular_square(20),
    **{make.__name__: make for make in (ring, sleeve, dirty, mixed, folded, panels, body)},
}


def mesh_file(name):
    """The path of a generated mesh, in the current folder, or of a public one. If that is absent,
    the test is skipped."""
    path = Path(name).resolve()
    if name == "negative_indices.obj":
        path.write_text(obj_text(*sheet(2, 2)) + "v 0 1 0\nv 1 1 0\nv 0 1 1\nv 9 9 9\nf -4 -3 -2\n")
    elif path.stem not in GENERATED:
        return PUBLIC / name if (PUBLIC / name).exists() else pytest.skip(f"{PUBLIC} has no {name}")
    elif path.suffix == ".ply":
        path.write_bytes(ply_bytes(*GENERATED[path.stem]()))
    else:
        write_obj(path, *GENERATED[path.stem]())
    return path
