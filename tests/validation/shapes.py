"""Meshes for the experiments."""

import math

import numpy as np
from meshes import read_obj, sheet, write_obj

LENGTH = 0.1
CELLS = 32
CELL = LENGTH / CELLS


def jittered_strip(path, rows=9):
    """A cantilever of irregular triangles. Its clamp line and its edges stay straight."""
    points, cells = sheet(CELLS + 3, rows, 1)
    shake = np.random.default_rng(1).uniform(-0.3, 0.3, points.shape)
    points[:, 0] += shake[:, 0] * ((points[:, 0] > 2) & (points[:, 0] < CELLS + 2)) - 2
    points[:, 2] += shake[:, 2] * ((points[:, 2] > 0) & (points[:, 2] < rows - 1))
    faces = []
    for a, b, c, d in cells:
        short = np.linalg.norm(points[a] - points[c]) < np.linalg.norm(points[b] - points[d])
        faces += [(a, b, c), (a, c, d)] if short else [(a, b, d), (b, c, d)]
    return write_obj(path, points * CELL, faces)


def bias_strip(path, rows=11):
    """A cantilever cut at 45 degrees from a grid whose cells all have the same diagonal."""
    steps = 2 * round(CELLS / math.sqrt(2))
    places = [(i, j) for i in range(-2, steps + 1) for j in range(rows) if (i + j) % 2 == 0]
    number = {place: n for n, place in enumerate(places)}
    faces = []
    for i, j in ((i, j) for i in range(-2, steps + 1) for j in range(rows) if (i + j) % 2):
        ring = [(i, j - 1), (i - 1, j), (i, j + 1), (i + 1, j)]
        ring = [number[place] for place in ring if place in number]
        faces += [ring[:3], [ring[0], *ring[2:]]] if len(ring) == 4 else [ring] * (len(ring) == 3)
    return write_obj(path, [(i * LENGTH / steps, 0, j * LENGTH / steps) for i, j in places], faces)


def public_square(path, source, clamp=-0.4):
    """A cantilever made of a 1 m square. Its vertices nearest the clamp line are moved onto it."""
    points, faces = read_obj(source)
    xs = points[:, 0].copy()
    for a, b in ((face[k], face[k - 1]) for face in faces for k in range(3)):
        if (xs[a] - clamp) * (xs[b] - clamp) < 0:
            points[min(a, b, key=lambda v: abs(xs[v] - clamp)), 0] = clamp
    return write_obj(path, (points - [clamp, 0, 0]) * LENGTH / (0.5 - clamp), faces)


def wrap(path, hanging, short=0.2, radius=0.05, step=0.01):
    """A strip over the top half of a rail, whose two sides hang straight down."""
    up = np.linspace(-short, 0, round(short / step) + 1)[:-1]
    down = np.linspace(0, -hanging, round(hanging / step) + 1)[1:]
    line = [(-radius, y) for y in up]
    line += [(-radius * math.cos(a), radius * math.sin(a)) for a in np.linspace(0, math.pi, 17)]
    line += [(radius, y) for y in down]
    faces = [(v, v + 1, v + 3, v + 2) for v in range(0, 2 * len(line) - 2, 2)]
    return write_obj(path, [(x, y, z) for x, y in line for z in (0, 2 * step)], faces)


SPECIMEN = 0.15
SUPPORT = 0.09


def ring_disc(path, rings, shake=0.0):
    """Cusick's specimen, as `rings` rings of near-equilateral triangles. With `shake`, in cells, it
    is irregular. A multiple of five puts a ring on the rim of the support, and that stays round."""
    random = np.random.default_rng(1)
    cell = SPECIMEN / rings
    points, faces, inner = [(0.0, 0.0, 0.0)], [], [0]
    for ring in range(1, rings + 1):
        count = round(2 * math.pi * ring) if shake else 6 * ring
        is_round = ring == rings or math.isclose(ring * cell, SUPPORT)
        angles = 2 * math.pi * (np.arange(count) + random.uniform(-shake, shake, count)) / count
        radii = cell * (ring + random.uniform(-shake, shake, count) * (not is_round))
        outer = list(range(len(points), len(points) + count))
        points += zip(radii * np.cos(angles), 0 * radii, radii * np.sin(angles), strict=True)
        faces += band(points, inner, outer)
        inner = outer
    return write_obj(path, points, faces)


def band(points, inner, outer):
    """The triangles between two rings of vertices, cut along the shorter diagonals."""
    inner = inner + inner[: len(inner) > 1]
    outer = outer + outer[:1]
    faces = []
    while len(inner) + len(outer) > 2:
        diagonals = [
            math.dist(points[one[1]], points[other[0]]) if len(one) > 1 else math.inf
            for one, other in ((inner, outer), (outer, inner))
        ]
        ring = inner if diagonals[0] < diagonals[1] else outer
        faces.append((inner[0], ring[1], outer[0]))
        ring.pop(0)
    return faces
