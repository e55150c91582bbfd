"""Meshes, and the same meshes as exporters cut them up. A mesh is (points, list of faces)."""

from pathlib import Path

import numpy as np

PUBLIC = Path(__file__).resolve().parents[3] / "shared" / "meshes"


def read_obj(path):
    rows = [line.split() for line in Path(path).read_text().splitlines() if line.strip()]
    points = np.array([row[1:4] for row in rows if row[0] == "v"], float)
    return points, [[int(w.split("/")[0]) - 1 for w in row[1:]] for row in rows if row[0] == "f"]


def obj_text(points, faces, first=0):
    lines = ["v " + " ".join(f"{x:.9g}" for x in point) for point in points]
    lines += ["f " + " ".join(str(first + v + 1) for v in face) for face in faces]
    return "\n".join(lines) + "\n"


def write_obj(path, points, faces):
    Path(path).write_text(obj_text(points, faces))
    return Path(path).resolve()


def sheet(columns=5, rows=5, cell=0.1):
    """Quads in XZ, from the origin, that face +y."""
    points = np.array([(x * cell, 0, z * cell) for z in range(rows) for x in range(columns)], float)
    firsts = [v for v in range(columns * (rows - 1)) if (v + 1) % columns]
    return points, [[v, v + columns, v + columns + 1, v + 1] for v in firsts]


def irregular_square(n):
    """A 1 m square of irregular triangles about the origin, with n vertices along a side."""
    points, cells = sheet(n, n, 1)
    random = np.random.default_rng(1)
    points += random.uniform(-0.25, 0.25, points.shape) * ((points > 0) & (points < n - 1))
    halves = [[0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3]]
    faces = np.array([np.array(cell)[halves[random.integers(2)]] for cell in cells])
    return points / (n - 1) - [0.5, 0, 0.5], faces.reshape(-1, 3).tolist()


def ring(around=16, across=8):
    """A closed torus of triangles, which lies flat."""
    u, v = np.meshgrid(np.arange(around) / around, np.arange(across) / across, indexing="ij")
    u, v = 2 * np.pi * u.ravel(), 2 * np.pi * v.ravel()
    radius = 0.3 + 0.1 * np.cos(v)
    faces = []
    for i, j in np.ndindex(around, across):
        a, b, c, d = (
            (i + di) % around * across + (j + dj) % across
            for di, dj in [(0, 0), (0, 1), (1, 1), (1, 0)]
        )
        faces += [[a, b, c], [a, c, d]]
    return np.stack([radius * np.cos(u), 0.1 * np.sin(v), radius * np.sin(u)], 1), faces


def joined(*meshes):
    """One mesh, in which these share no vertex."""
    firsts = np.cumsum([0, *(len(points) for points, _ in meshes)])
    faces = [[v + firsts[m] for v in face] for m, mesh in enumerate(meshes) for face in mesh[1]]
    return np.vstack([points for points, _ in meshes]), faces


def split(points, faces, how):
    """Cuts it at random "seams", or into separate "faces", and shuffles its vertices.

    Returns the whole mesh's number for each new vertex, and the new faces.
    """
    random = np.random.default_rng(1)
    islands = np.arange(len(faces))
    if how == "seams":
        middles = np.array([points[face].mean(0) for face in faces])
        seeds = middles[random.choice(len(faces), min(12, len(faces)), replace=False)]
        islands = np.linalg.norm(middles[:, None] - seeds, axis=2).argmin(1)
    copies = sorted({(islands[f], v) for f, face in enumerate(faces) for v in face})
    copies = [copies[i] for i in random.permutation(len(copies))]
    numbers = {copy: number for number, copy in enumerate(copies)}
    cut = [[numbers[islands[f], v] for v in face] for f, face in enumerate(faces)]
    return np.array([v for _, v in copies]), cut
