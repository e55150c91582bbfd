"""One scene being simulated."""

from typing import Literal

from baize import _arguments as check
from baize._core import Core, Options
from baize._native import call, ffi, lib
from baize.device import Device
from baize.member import Member
from baize.scene import Scene
from baize.simulation import Simulation

Backend = Literal["auto", "cpu", "opencl", "reference"]


class Stepper(Simulation):
    """What `World` and `Batch` have, as the owners of a simulation.

    They pickle and deep-copy, as their scenes, options and a snapshot.
    """

    __slots__ = ()

    def step(self, frames: int = 1) -> None:
        """Runs this many frames, without the GIL.

        Ctrl-C stops it within about 0.1 s. If that is within a frame, the next step finishes the
        frame as its first, and the run keeps the bits that it would have had.
        """
        self._core.step(check.integer("frames", frames))

    def settle(self, max_frames: int) -> bool:
        """Steps until everything has come to rest, and returns whether it did in time."""
        return self._core.step(check.integer("max_frames", max_frames), until_settled=True)

    def has_settled(self) -> bool:
        """Whether all has been slower than the scene's `rest_speed` for 0.25 s, with no motion due.

        Call it after every frame, since it compares each with the one before.
        """
        return self._core.has_settled()

    def close(self) -> None:
        """Frees its memory and threads now, as the end of a `with` block does."""
        self._core.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


class World(Member, Stepper):
    """A scene being simulated, at frame 0 once its preroll has run.

    Args:
        scene: What to simulate.
        backend: "cpu" and "opencl" give the same bits, and "auto" takes a GPU if that is faster.
            "reference" is slow, and in double precision.
        device: An OpenCL device, its number, or part of its name. None takes the best.
        threads: On the CPU. None is one for each core.
        forces: Measures the forces on colliders and pins, which takes time.
        progress: Shows the progress of long work on a terminal or in a notebook.
    """

    __slots__ = ()

    def __init__(
        self,
        scene: Scene,
        backend: Backend = "auto",
        *,
        device: Device | int | str | None = None,
        threads: int | None = None,
        forces: bool = False,
        progress: bool = True,
    ) -> None:
        options = Options.checked(backend, device, threads, forces, progress)
        super().__init__(Core([check.instance("scene", scene, Scene)], options), 0)

    def state_hash(self) -> int:
        """A hash of the state, as the command's `--hashes` has it in hexadecimal."""
        result = ffi.new("uint64_t *")
        with self._core.lock:
            call(lib.baize_world_state_hash, self._core.world(0), result)
        return int(result[0])

    def measure_stretch(self) -> tuple[float, float]:
        """The mean and the largest strain of the cloths' edges, as fractions."""
        result = ffi.new("BaizeStretch *")
        with self._core.lock:
            call(lib.baize_world_measure_stretch, self._core.world(0), result)
        return result.mean, result.max

    def __enter__(self) -> "World":
        return self

    def __repr__(self) -> str:
        return f"<baize.World of {self.scene.vertex_count} vertices>"
