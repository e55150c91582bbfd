"""Saved states."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from baize import _arguments as check
from baize._arguments import ArrayInput, PathInput
from baize._native import CData, call, ffi, lib
from baize.errors import ArgumentError


class Snapshot:
    """The whole state of a world, or of some members of a batch, from their `snapshot()`.

    It pickles, and restores on any back end of the same precision, with the same bits from then on.
    `snapshot[i]` is the snapshot of one of its members.
    """

    def __init__(self, checkpoints: Iterable[bytes]) -> None:
        if not check.is_several(checkpoints):
            raise check.wrong_type("checkpoints", "a list of bytes", checkpoints)
        self._checkpoints = tuple(checkpoints)
        if not all(isinstance(each, bytes) for each in self._checkpoints):
            raise TypeError("checkpoints must be the bytes of checkpoint files")

    @classmethod
    def load(cls, path: PathInput) -> "Snapshot":
        """Reads a checkpoint that `save` or the command wrote."""
        check.path("path", path)
        snapshot = cls([Path(path).read_bytes()])
        snapshot._open(os.fspath(path))
        return snapshot

    def save(self, path: PathInput) -> None:
        """Writes one member's state as a checkpoint. A failure leaves an old file as it was."""
        check.path("path", path)
        if len(self) != 1:
            raise ArgumentError(
                f"a checkpoint holds one member, and the snapshot has {len(self)}; "
                "save snapshot[i], or pickle it"
            )
        part = Path(f"{os.fspath(path)}.part")
        with part.open("wb") as file:
            file.write(self._checkpoints[0])
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)

    def _open(self, about: str = "snapshot") -> list[CData]:
        """A BaizeCheckpoint for each member."""
        opened = []
        for data in self._checkpoints:
            made = ffi.new("BaizeCheckpoint **")
            read = lib.baize_checkpoint_read
            call(read, data, len(data), made, about=about, bad_input=ArgumentError)
            opened.append(ffi.gc(made[0], lib.baize_checkpoint_close))
        return opened

    @property
    def nbytes(self) -> int:
        """Its size in memory."""
        return sum(map(len, self._checkpoints))

    def __len__(self) -> int:
        return len(self._checkpoints)

    def __getitem__(self, members: ArrayInput | slice) -> "Snapshot":
        return Snapshot(self._checkpoints[i] for i in check.indices("index", members, len(self)))

    def __iter__(self) -> Iterator["Snapshot"]:
        return (Snapshot([each]) for each in self._checkpoints)

    def __repr__(self) -> str:
        return f"<baize.Snapshot of {len(self)} members, {self.nbytes} bytes>"
