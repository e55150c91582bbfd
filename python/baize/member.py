"""One scene being simulated, alone or in a batch."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baize import _arguments as check
from baize._arguments import UINT32_MAX, ArrayInput, Key
from baize._core import Core
from baize._native import NULL, CData, call, ffi, lib, new, pointer
from baize.arrays import read_only
from baize.errors import ArgumentError, SceneError
from baize.mesh import Mesh
from baize.scene import Scene
from baize.simulation import Simulation
from baize.snapshot import Snapshot


class Member(Simulation):
    """A member of a batch, as `batch[i]` gives it. It has all that a `World` has but stepping."""

    __slots__ = ("_index",)

    def __init__(self, core: Core, index: int) -> None:
        self._axis = None
        self._core, self._index, self._members = core, index, range(index, index + 1)

    @property
    def scene(self) -> Scene:
        """What it started from."""
        return self._core.scenes[self._index]

    @property
    def frame(self) -> int:
        """The frames finished since the start or the last reset. A snapshot keeps the count."""
        with self._core.lock:
            return int(lib.baize_batch_member_frame(self._core.handle, self._index))

    @property
    def time(self) -> float:
        """The same in s."""
        return self.frame / self.scene.fps

    def reset(self, scene: Scene | None = None) -> None:
        """Goes back to frame 0 and undoes every change. Given a scene, it starts that instead."""
        scenes = None if scene is None else [check.instance("scene", scene, Scene)]
        self._core.reset([self._index], scenes)

    def snapshot(self) -> Snapshot:
        """The whole state, with every change that was made."""
        return self._core.snapshot(self._members)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes to a snapshot of the same scene, from any world or member."""
        self._core.restore([self._index], snapshot)

    def find_crossings(self) -> NDArray[np.float64]:
        """(crossings, 3): the points where cloth passes through cloth or a collider, in m."""
        return self._find_crossings()[0]

    def torn_mesh(self, cloth: Key) -> Mesh:
        """A cloth that can `tear`, as it is now. Torn-off vertices come after its own."""
        made = ffi.new("BaizeMesh **")
        with self._core.lock:
            world, number = self._core.world(self._index), self._number("cloth", cloth)
            call(lib.baize_world_read_torn_mesh, world, number, made)
        if not made[0]:
            raise ArgumentError(f"cloth {cloth!r} cannot tear; use positions and scene.triangles")
        return Mesh._take(made[0])

    @contextlib.contextmanager
    def _changing(self) -> Iterator[CData]:
        """Gives the BaizeWorld, between frames."""
        with self._core.lock:
            self._core.require_whole_frame()
            yield self._core.world(self._index)

    def _number(self, kind: str, key: Key) -> int:
        """The number in the world of a cloth, a collider, a ball or a pin."""
        if kind != "pin":
            return self._numbers(kind, [key], kind, self._members)[0]
        pins, names = self._pins(), self.scene.pin_names
        return pins[check.find("pin", key, names + ("",) * (len(pins) - len(names)), "pin")]

    def _pins(self) -> list[int]:
        handle = self._core.handle
        numbers = (lib.baize_batch_member_pin(handle, self._index, i) for i in itertools.count())
        return list(itertools.takewhile(lambda number: number != UINT32_MAX, numbers))

    def add_pin(
        self, vertices: ArrayInput | slice, *, stiffness: float = 0, damping: float = 0
    ) -> int:
        """Holds vertices where they are, and returns the number of the new pin.

        Args:
            vertices: Rows of `positions`, all of one cloth: a number, a list, a slice or a mask.
            stiffness: Of a spring at each vertex, in N/m. With 0, the pin is rigid.
            damping: Of those springs, in N s/m.
        """
        pin = new("BaizePinDef")
        pin.softness.stiffness = check.number("stiffness", stiffness)
        pin.softness.damping = check.number("damping", damping)
        with self._changing() as world:
            scene = self.scene
            rows = check.indices("vertices", vertices, scene.vertex_count)
            if not len(rows):
                raise ArgumentError("vertices is empty, so the pin would hold nothing")
            spans = map(scene.cloth_slice, range(len(scene.cloth_names)))
            cloth, span = next((c, span) for c, span in enumerate(spans) if rows.min() < span.stop)
            if rows.max() >= span.stop:
                raise ArgumentError("vertices are of several cloths; add a pin for each")
            pin.cloth = self._core.first("cloth", self._index) + cloth
            pin.vertices = kept = pointer(rows - np.uint32(span.start))
            pin.vertex_count = len(kept)
            call(lib.baize_world_add_pin, world, pin, NULL)
            self._core.give_warnings()
            return len(self._pins()) - 1

    def move_pin(self, pin: Key, position: ArrayInput) -> None:
        """Moves a pin's pivot, which starts amid its vertices, to (3,) m over the next frame."""
        xyz = check.floats("position", position, (3,))
        with self._changing() as world:
            call(lib.baize_world_move_pin, world, self._number("pin", pin), pointer(xyz))

    def release_pin(self, pin: Key) -> None:
        """Lets go for good. The vertices keep their velocity, and other pins their numbers."""
        with self._changing() as world:
            call(lib.baize_world_release_pin, world, self._number("pin", pin))

    @property
    def pin_positions(self) -> NDArray[np.float64]:
        """(pins, 3) in m: the pivots of the scene's pins, and then of those that were added."""
        with self._core.lock:
            world, pins = self._core.world(self._index), self._pins()
            positions, state = np.empty((len(pins), 3)), new("BaizePinState")
            for row, pin in zip(positions, pins, strict=True):
                call(lib.baize_world_read_pin, world, pin, state)
                row[:] = list(state.pivot.position)
        return read_only(positions)

    @property
    def pin_forces(self) -> NDArray[np.float64]:
        """(pins, 3) in N: the mean force on each in the last frame. Needs `forces=True`."""
        self._require_forces()
        with self._core.lock:
            world, pins = self._core.world(self._index), self._pins()
            forces = np.empty((len(pins), 3))
            for row, pin in zip(forces, pins, strict=True):
                call(lib.baize_world_read_pin_force, world, pin, pointer(row))
        return read_only(forces)

    def set_path(
        self,
        path: Mapping[str, Any] | None,
        *,
        pin: Key | None = None,
        collider: Key | None = None,
        ball: Key | None = None,
    ) -> None:
        """Replaces the path of one pin, collider or ball.

        `path` has the keys of a `path` in a scene, with times from the start of the run. None stops
        a pin or a collider, and frees a ball.
        """
        given = {"pin": pin, "collider": collider, "ball": ball}
        targets = [(kind, key) for kind, key in given.items() if key is not None]
        if len(targets) != 1:
            raise TypeError("set_path takes exactly one of pin, collider and ball")
        kind, key = targets[0]
        carrier = None if path is None else _scene_with_path(path)
        definition = lib.baize_scene_ball(carrier._handle, 0).path if carrier else NULL
        driven = getattr(lib, f"BAIZE_DRIVEN_{kind.upper()}")
        with self._changing() as world:
            call(lib.baize_world_set_path, world, driven, self._number(kind, key), definition)

    def push_vertices(self, vertices: ArrayInput | slice, impulse: ArrayInput) -> None:
        """Shares an impulse, (3,) in N s, among rows of `positions`, so all gain one velocity."""
        xyz = check.floats("impulse", impulse, (3,))
        with self._changing() as world:
            rows = check.indices("vertices", vertices, self.scene.vertex_count)
            rows += np.uint32(self._core.first("vertex", self._index))
            call(lib.baize_world_push_vertices, world, pointer(rows), len(rows), pointer(xyz))

    def push_ball(self, ball: Key, impulse: ArrayInput, offset: ArrayInput = (0, 0, 0)) -> None:
        """Gives a ball an impulse, (3,) in N s, at an offset in m from its centre."""
        vectors = check.floats("impulse", impulse, (3,)), check.floats("offset", offset, (3,))
        with self._changing() as world:
            number = self._number("ball", ball)
            call(lib.baize_world_push_ball, world, number, *map(pointer, vectors))

    def place_ball(self, ball: Key, position: ArrayInput) -> None:
        """Puts a ball at rest at (3,) m."""
        xyz = check.floats("position", position, (3,))
        with self._changing() as world:
            call(lib.baize_world_place_ball, world, self._number("ball", ball), pointer(xyz))

    def __repr__(self) -> str:
        return f"<baize.Member {self._index} of {self.scene.vertex_count} vertices>"


def _scene_with_path(path: Mapping[str, Any]) -> Scene:
    """A scene whose one ball has the path, so that the library's reader checks the keys."""
    if not isinstance(path, Mapping):
        raise check.wrong_type("path", "a dict or None", path)
    try:
        return Scene.from_dict({"balls": [{"position": [0, 0, 0], "path": path}]})
    except SceneError as error:
        raise ArgumentError(str(error).replace("balls.0.", "")) from None
