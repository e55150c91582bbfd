"""Parallel grippers, which a scene lists under `grippers`."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from baize import _arguments as check
from baize._arguments import ArrayInput, Key
from baize._native import CData, call, ffi, lib, struct_dtype
from baize.arrays import read_only

if TYPE_CHECKING:
    from baize.simulation import Simulation


class Gripper:
    """One gripper of a world or of each member of a batch, as `gripper()` gives it.

    Unrotated, its fingers point down and close along x. If it stands for a list of grippers, its
    arrays have an axis for them, after that of the members. A number stands for all.
    """

    __slots__ = ("_keys", "_shape", "_simulation")

    def __init__(self, simulation: "Simulation", which: Any) -> None:
        self._simulation = simulation
        self._keys: list[Key]
        self._keys, self._shape = check.keys(which)
        with simulation._core.lock:
            self._numbers(simulation._members)

    def _numbers(self, members: range) -> list[int]:
        return self._simulation._numbers("gripper", self._keys, "gripper", members)

    def _scalars(self, name: str, value: ArrayInput | None) -> NDArray[np.float64] | None:
        if value is None:
            return None
        array = check.as_array(name, value)
        whole = np.broadcast_to(array, self._shape) if array.ndim == 0 else array
        return self._simulation._floats(name, whole, self._shape)

    def _send(self, function: CData, *arrays: NDArray[np.float64] | None) -> None:
        self._simulation._send(function, "gripper", self._keys, "gripper", *arrays)

    def move(
        self, position: ArrayInput | None = None, orientation: ArrayInput | None = None
    ) -> None:
        """Goes to this pose over the next frame, and stays there.

        It stops short where its fingertips meet a collider that is no mesh, or press cloth on one.

        Args:
            position: (3,) in m: the point midway between the fingertips. None keeps it.
            orientation: (4,): a unit quaternion x, y, z, w. None keeps it.
        """
        floats = self._simulation._floats
        xyz = None if position is None else floats("position", position, (*self._shape, 3))
        xyzw = (
            None if orientation is None else floats("orientation", orientation, (*self._shape, 4))
        )
        self._send(lib.baize_world_move_grippers, xyz, xyzw)

    def command(self, opening: ArrayInput | None = None, force: ArrayInput | None = None) -> None:
        """From now on, the fingers go towards `opening` (m), at the gripper's `speed`.

        If they meet cloth first, they stop, and each presses with `force` (N). None keeps a value.
        """
        arrays = self._scalars("opening", opening), self._scalars("force", force)
        self._send(lib.baize_world_command_grippers, *arrays)

    def close(self, force: ArrayInput | None = None) -> None:
        """Starts to close, with this force in N, or else with the last."""
        self.command(0, force)

    def open(self) -> None:
        """Starts to open fully, and so lets go."""
        with self._simulation._core.lock:  # A reset in between could change max_opening.
            self.command(self.max_opening)

    def _shaped(self, rows: NDArray[Any]) -> NDArray[Any]:
        members = () if self._simulation._axis is None else (self._simulation._axis,)
        array = rows.reshape((*members, *self._shape, *rows.shape[1:])).copy()
        return read_only(array) if array.ndim else array[()]

    def _states(self) -> NDArray[Any]:
        core, found = self._simulation._core, []
        with core.lock:
            for world, members in core.worlds(self._simulation._members):
                count = lib.baize_world_info(world).gripper_count
                states = np.empty(count, struct_dtype("BaizeGripperState"))
                states["size"] = states.itemsize
                place = ffi.from_buffer("BaizeGripperState[]", states)
                call(lib.baize_world_read_grippers, world, place, count)
                found.append(states[self._numbers(members)])
        return np.concatenate(found)

    @property
    def max_opening(self) -> NDArray[np.float64]:
        """In m, as the scene has it."""
        core, found = self._simulation._core, []
        with core.lock:
            for member in self._simulation._members:
                first, scene = core.first("gripper", member), core.scenes[member]._handle
                numbers = self._numbers(range(member, member + 1))
                found += [lib.baize_scene_gripper(scene, n - first).max_opening for n in numbers]
        return self._shaped(np.array(found))

    @property
    def position(self) -> NDArray[np.float64]:
        """(3,) in m: the point midway between the fingertips."""
        return self._shaped(self._states()["pose"]["position"])

    @property
    def orientation(self) -> NDArray[np.float64]:
        """(4,): a unit quaternion x, y, z, w."""
        return self._shaped(self._states()["pose"]["orientation"])

    @property
    def opening(self) -> NDArray[np.float64]:
        """The distance between the fingers, in m."""
        return self._shaped(self._states()["opening"])

    @property
    def force(self) -> NDArray[np.float64]:
        """With which each finger presses, in N. It is 0 unless the gripper is holding."""
        return self._shaped(self._states()["force"])

    @property
    def is_holding(self) -> NDArray[np.bool_]:
        """Whether it has stopped on cloth, and is pressing."""
        return self._shaped(self._states()["is_holding"])

    def __repr__(self) -> str:
        return f"<baize.Gripper {self._keys if self._shape else self._keys[0]!r}>"
