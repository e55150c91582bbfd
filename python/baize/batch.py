"""Many scenes that step together."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from baize import _arguments as check
from baize._arguments import ArrayInput
from baize._core import Core, Options
from baize._native import CData, lib
from baize.arrays import read_only
from baize.device import Device
from baize.errors import ArgumentError
from baize.member import Member
from baize.scene import Scene
from baize.snapshot import Snapshot
from baize.world import Backend, Stepper

Members = ArrayInput | slice | None


class Batch(Stepper):
    """Scenes that step together. Each member gives the bits that its scene would give alone.

    The options are those of `World`, and `threads` is for all members together. Arrays have a first
    axis for the members, which must then be of one size. `batch[i]` is one `Member`.

    Where a method takes `members`, that is a number, a list, a slice or a mask, or None for all.
    """

    __slots__ = ()

    def __init__(
        self,
        scenes: Iterable[Scene],
        backend: Backend = "auto",
        *,
        device: Device | int | str | None = None,
        threads: int | None = None,
        forces: bool = False,
        progress: bool = True,
    ) -> None:
        options = Options.checked(backend, device, threads, forces, progress)
        listed = _list_scenes(scenes)
        if not listed:
            raise ArgumentError("scenes is empty, and a batch needs at least one")
        self._core = Core(listed, options)
        self._members, self._axis = range(len(listed)), len(listed)

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, member: int) -> Member:
        return Member(self._core, check.item("member", member, len(self)))

    def __iter__(self) -> Iterator[Member]:
        return (Member(self._core, member) for member in self._members)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        """What each member started from."""
        return tuple(self._core.scenes)

    @property
    def frames(self) -> NDArray[np.int64]:
        """(members,): the frames that each has finished since its own last reset."""
        with self._core.lock:
            handle = self._core.handle
            frames = [lib.baize_batch_member_frame(handle, member) for member in self._members]
        return read_only(np.array(frames, np.int64))

    @property
    def offsets(self) -> NDArray[np.int64]:
        """(members + 1,): member i has rows offsets[i] to offsets[i + 1] of the packed arrays."""
        with self._core.lock:
            return read_only(np.array(self._core.starts("vertex"), np.int64))

    def _set_packed(self, read: CData, write: CData, name: str, value: ArrayInput) -> None:
        with self._core.lock:
            array = check.floats(name, value, (self._core.starts("vertex")[-1], 3), np.float32)
            self._write_vectors(read, write, name, array)

    @property
    def packed_positions(self) -> NDArray[np.float32]:
        """(all vertices, 3) in m, member after member, whatever their sizes. It can be assigned."""
        with self._core.lock:
            return read_only(self._read_vectors(lib.baize_world_read_positions))

    @packed_positions.setter
    def packed_positions(self, value: ArrayInput) -> None:
        read, write = lib.baize_world_read_positions, lib.baize_world_write_positions
        self._set_packed(read, write, "packed_positions", value)

    @property
    def packed_velocities(self) -> NDArray[np.float32]:
        """As `packed_positions`, in m/s."""
        with self._core.lock:
            return read_only(self._read_vectors(lib.baize_world_read_velocities))

    @packed_velocities.setter
    def packed_velocities(self, value: ArrayInput) -> None:
        read, write = lib.baize_world_read_velocities, lib.baize_world_write_velocities
        self._set_packed(read, write, "packed_velocities", value)

    def _select(self, members: Members) -> list[int]:
        if members is None:
            return list(self._members)
        return [int(member) for member in check.indices("members", members, len(self))]

    def reset(self, members: Members = None, scenes: Scene | Iterable[Scene] | None = None) -> None:
        """Puts members back to frame 0, and changes no bit of the others.

        With `scenes`, one for each of those members or one for all, they start these instead. That
        builds them anew, and on OpenCL the whole batch, so give all in one call.
        """
        chosen = self._select(members)
        if isinstance(scenes, Scene):
            scenes = [scenes] * len(chosen)
        listed = None if scenes is None else _list_scenes(scenes)
        if listed is not None and len(listed) != len(chosen):
            raise ArgumentError(f"scenes has {len(listed)}, for {len(chosen)} members")
        self._core.reset(chosen, listed)

    def snapshot(self, members: Members = None) -> Snapshot:
        """The whole state of some members, with every change that was made."""
        return self._core.snapshot(self._select(members))

    def restore(self, snapshot: Snapshot, members: Members = None) -> None:
        """Puts members in the states of a snapshot of their scenes. One state may serve for all."""
        self._core.restore(self._select(members), snapshot)

    def count_crossings(self) -> NDArray[np.int64]:
        """(members,): in how many places cloth passes through cloth or a collider."""
        return np.array([len(points) for points in self._find_crossings()], np.int64)

    def __enter__(self) -> "Batch":
        return self

    def __repr__(self) -> str:
        return f"<baize.Batch of {len(self)} members>"


def _list_scenes(scenes: Iterable[Scene]) -> list[Scene]:
    if not check.is_several(scenes):
        raise check.wrong_type("scenes", "a list of baize.Scene", scenes)
    return [check.instance(f"scenes[{i}]", scene, Scene) for i, scene in enumerate(scenes)]
