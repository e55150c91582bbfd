"""The towel in baize, through the Python package, with default settings."""

import importlib
from typing import Any

import numpy as np
import towel

# By name, because mypy runs where the package is not built.
baize = importlib.import_module("baize")


def make_scene(as_grid: bool = False) -> Any:
    """From the peers' triangles, or as a grid, which has kernels of its own."""
    grid = {
        "grid": {"size": [towel.SIZE] * 2, "particles": [towel.SIDE] * 2},
        "translate": [0, towel.THICKNESS / 2, 0],
    }
    keys = [{"time": t, "position": x, "velocity": v} for t, x, v in towel.KEYS]
    pin = {"vertices": towel.CORNERS, "end": keys[-1]["time"], "path": {"keys": keys}}
    shape = grid if as_grid else {"mesh": baize.Mesh(towel.START, towel.TRIANGLES)}
    return baize.Scene.from_dict(
        {
            "fps": towel.FPS,
            "cloths": [{**shape, "material": "cotton", "pins": [pin]}],
            "colliders": [{"plane": {}, "friction": towel.FRICTION}],
        }
    )


class Towels:
    """A world of one towel, or a batch. As in a learning loop, each step also reads positions."""

    def __init__(self, scene: Any, threads: int, members: int | None = None) -> None:
        options = {"backend": "cpu", "threads": threads}
        self.simulation = (
            baize.Batch([scene] * members, **options) if members else baize.World(scene, **options)
        )

    def step(self, frame: int) -> None:
        self.simulation.step()
        self.latest = self.simulation.positions

    def positions(self) -> towel.Floats:
        return np.array(self.latest.reshape(-1, *towel.START.shape)[-1], dtype=float)


def make_idle_scene() -> Any:
    """As many vertices as the towel, with as little to simulate as a frame can have."""
    cloth = {
        "grid": {"particles": [towel.SIDE] * 2},
        "material": {"springs": {"structural": 0, "shear": 0, "bend": 0}},
        "self_collision": False,
    }
    return baize.Scene.from_dict(
        {"gravity": [0, 0, 0], "solver": {"substeps": 1}, "cloths": [cloth]}
    )
