"""The task that against_mujoco_newton.py gives every simulator, and how a result is measured.

A cotton towel lies on a table. Two corners are lifted, carried over the other half and dropped.
Units are SI, and y is up.
"""

import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial import KDTree

Floats = NDArray[np.float64]

SIDE = 32
SIZE = 0.4
CELL = SIZE / (SIDE - 1)
FPS = 60
FRAMES = 120
RELEASE_FRAME = 84

# The preset `cotton`, for the peers.
DENSITY = 0.15
STRETCH = 261.0
SHEAR = 105.0
BEND = 11.5e-6
THICKNESS = 0.002
FRICTION = 0.4

# The corners' path: a time, an offset from the start and a velocity.
KEYS = [
    (0.0, [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]),
    (0.8, [0.24, 0.22, 0.0], [0.35, 0.0, 0.0]),
    (RELEASE_FRAME / FPS, [0.36, 0.1, 0.0], [0.0, 0.0, 0.0]),
]
CORNERS = [0, SIDE * (SIDE - 1)]

# The mesh of baize's grid: columns run along x, and rows along z.
_rows, _columns = np.divmod(np.arange(SIDE * SIDE), SIDE)
FLAT = np.stack([_columns, _rows], axis=1) * CELL
START = np.insert(FLAT - SIZE / 2, 1, THICKNESS / 2, axis=1)
_cells = np.flatnonzero((_rows < SIDE - 1) & (_columns < SIDE - 1))
TRIANGLES = (_cells[:, None] + [0, SIDE, SIDE + 1, 0, SIDE + 1, 1]).reshape(-1, 3).astype(int)
_sides = TRIANGLES[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
EDGES = np.unique(np.sort(_sides, axis=1), axis=0).astype(int)
MASSES = np.bincount(TRIANGLES.ravel()) * DENSITY * CELL**2 / 6


class Simulator(Protocol):
    def step(self, frame: int) -> None:
        """Goes from this frame to the next."""

    def positions(self) -> Floats: ...


def corner_targets(steps: int) -> Floats:
    """Where the corners are after each step until the release, as (frames, steps, 2, 3)."""
    path = CubicHermiteSpline(*zip(*KEYS, strict=True))
    times = np.arange(1, RELEASE_FRAME * steps + 1).reshape(-1, steps) / (FPS * steps)
    targets: Floats = START[CORNERS] + path(times)[:, :, None]
    return targets


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    frames: Floats


def play(simulator: Simulator) -> Run:
    """Only the steps are timed."""
    wall = cpu = 0.0
    frames = [START]
    for frame in range(FRAMES):
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        simulator.step(frame)
        wall += time.perf_counter() - wall_start
        cpu += time.process_time() - cpu_start
        frames.append(np.array(simulator.positions(), dtype=float))
        if not np.all(np.abs(frames[-1]) < 10 * SIZE):
            raise FloatingPointError(f"unstable in frame {frame}")
    return Run(wall, cpu, np.stack(frames))


def yarn_strains(frames: Floats) -> Floats:
    """The strain of each edge along the warp or the weft, in each frame. Shortening counts as 0."""
    grid = frames.reshape(-1, SIDE, SIDE, 3)
    edges = [np.diff(grid, axis=axis).reshape(len(grid), -1, 3) for axis in (1, 2)]
    strains: Floats = np.linalg.norm(np.hstack(edges), axis=2) / CELL - 1
    return strains.clip(min=0)


def count_crossings(points: Floats) -> int:
    """Edges that pass through a triangle with which they share no vertex (Möller and Trumbore)."""
    ends, corners = points[EDGES], points[TRIANGLES]
    # Half of an edge, and two thirds of a triangle's longest side, bound the centres' distance.
    reach = 7 / 6 * np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1).max()
    near = KDTree(ends.mean(axis=1)).sparse_distance_matrix(
        KDTree(corners.mean(axis=1)), reach, output_type="ndarray"
    )
    shared = EDGES[near["i"], :, None] == TRIANGLES[near["j"], None]
    near = near[~shared.any(axis=(1, 2))]
    (p, q), (a, b, c) = ends[near["i"]].swapaxes(0, 1), corners[near["j"]].swapaxes(0, 1)
    normal, swept = np.cross(b - a, c - a), np.cross(p - a, q - p)
    volume = np.vecdot(p - q, normal)
    # Rounding must not make a crossing of a pair that lies in one plane.
    volume[np.abs(volume) < 1e-9 * CELL**3] = np.nan
    t = np.vecdot(p - a, normal) / volume
    u, v = np.vecdot(c - a, swept) / volume, np.vecdot(a - b, swept) / volume
    return int(np.sum((t > 0) & (t < 1) & (u > 0) & (v > 0) & (u + v < 1)))


def share_on_top(points: Floats) -> float:
    """The share of the vertices that rest on a distant part of the towel, on the right side of it.

    A flat fold in two has 0.5. Layers that have passed right through each other have no crossings,
    but they have 0 here.
    """
    pairs = KDTree(points[:, [0, 2]]).query_pairs(CELL * 0.75, output_type="ndarray")
    pairs = pairs[np.linalg.norm(FLAT[pairs[:, 0]] - FLAT[pairs[:, 1]], axis=1) > 3 * CELL]
    # The part that was carried has the lower columns.
    carried, lying = np.take_along_axis(pairs, FLAT[pairs, 0].argsort(axis=1), axis=1).T
    heights = (points[carried, 1] - points[lying, 1]) / THICKNESS
    return len(np.unique(carried[(heights > 0.25) & (heights < 3)])) / len(points)
