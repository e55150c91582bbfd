"""The arrays that state is read into."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

S = TypeVar("S", bound=np.generic)


def _in_place(name: str) -> Callable[[Any, Any], Any]:
    """The operator +=, or its like. As for a tuple, it makes a new array if it must."""
    operate = getattr(np.ndarray, name)
    return lambda self, other: operate(self if self.flags.writeable else self.copy(), other)


class ReadOnlyArray(np.ndarray[Any, Any]):
    """A copy of some state, which later steps leave as it is.

    Writing to its items would not reach the simulation, so that raises an error. Unlike a plain
    read-only array, it allows `world.positions += offset`, and every library takes it by DLPack.
    """

    __iadd__ = _in_place("__iadd__")
    __isub__ = _in_place("__isub__")
    __imul__ = _in_place("__imul__")
    __itruediv__ = _in_place("__itruediv__")
    __imatmul__ = _in_place("__imatmul__")
    __ipow__ = _in_place("__ipow__")

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a read-only copy of baize's state. Change a copy, and assign it: "
                "p = world.positions.copy(); p[3] = ...; world.positions = p"
            )
        super().__setitem__(key, value)

    def copy(self, order: Any = "C") -> Any:
        """An ordinary array, which can be changed."""
        return np.array(self, order=order)

    def __dlpack__(self, **options: Any) -> Any:
        # DLPack before 1.0 cannot mark memory as read-only, so NumPy would refuse.
        view = self.view(np.ndarray)
        try:
            view.flags.writeable = True
        except ValueError:
            view = view.copy()
        return view.__dlpack__(**options)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(np.ndarray)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.copy().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def read_only(array: NDArray[S]) -> NDArray[S]:
    view = array.view(ReadOnlyArray)
    view.setflags(write=False)
    return view


class Poses(NamedTuple):
    """Where colliders or balls are, and how they move, with a row for each."""

    positions: NDArray[np.float64]
    """Of their centres, in m."""
    orientations: NDArray[np.float64]
    """Unit quaternions x, y, z, w: the rotation from how the scene placed them."""
    velocities: NDArray[np.float64]
    """In m/s."""
    spins: NDArray[np.float64]
    """In rad/s."""
