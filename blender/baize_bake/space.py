"""Blender's spaces and baize's: z up in an object's own units, and y up in the world's metres."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Mesh, Object, Scene
from numpy.typing import NDArray

Array = NDArray[np.float64]

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=float)


class BakeError(Exception):
    """Its text is for the user."""


def world_to_baize(scene: Scene) -> Array:
    units = scene.unit_settings
    metres = 1 if units.system == "NONE" else units.scale_length
    matrix: Array = np.diag([metres, metres, metres, 1]) @ Y_UP
    return matrix


def object_to_baize(scene: Scene, thing: Object) -> Array:
    matrix: Array = world_to_baize(scene) @ np.array(thing.matrix_world)
    if np.linalg.det(matrix) == 0:
        raise BakeError(f"{thing.name} has a scale of zero in frame {scene.frame_current}")
    return matrix


def transform(matrix: Array, points: Array) -> Array:
    moved: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def points_in_baize(scene: Scene, thing: Object, mesh: Mesh) -> Array:
    points = np.empty((len(mesh.vertices), 3))
    mesh.vertices.foreach_get("co", points.ravel())
    return transform(object_to_baize(scene, thing), points)


@contextmanager
def each_frame(scene: Scene) -> Iterator[Iterator[int]]:
    """Steps the scene through its range, and afterwards puts it back."""

    def steps() -> Iterator[int]:
        for frame in range(scene.frame_start, scene.frame_end + 1):
            scene.frame_set(frame)
            yield frame

    current = scene.frame_current
    try:
        yield steps()
    finally:
        scene.frame_set(current)
