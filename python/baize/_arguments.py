"""Checks arguments before they reach C. Every error names the argument."""

import operator
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, SupportsIndex, TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baize.errors import ArgumentError

UINT32_MAX = 2**32 - 1
T = TypeVar("T")


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


ArrayInput = ArrayLike | SupportsDLPack
"""Nested lists, or an array of NumPy, PyTorch, JAX or any other library that has DLPack."""

Key = str | SupportsIndex
"""A cloth, collider, pin or ball of a scene: its name, or its number there."""

PathInput = str | os.PathLike[str]


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, f"a baize.{kind.__name__}", value)
    return value


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def integer(name: str, value: Any, low: int = 0, high: int = UINT32_MAX) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if isinstance(value, bool):
        raise wrong_type(name, "an integer", value)
    if not low <= number <= high:
        raise ArgumentError(f"{name} is {number}, and must be from {low} to {high}")
    return number


def item(name: str, value: object, count: int) -> int:
    """The argument of __getitem__, from 0. Iteration ends at its IndexError."""
    try:
        return integer(name, value, -count, count - 1) % count
    except ArgumentError as error:
        raise IndexError(*error.args) from None


def number(name: str, value: ArrayInput) -> float:
    return float(floats(name, value, ()))


def string(name: str, value: object) -> bytes:
    """The text as C takes it."""
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    if "\0" in value:
        raise ArgumentError(f"{name} has a zero character")
    try:
        return os.fsencode(value)
    except UnicodeError as error:
        raise ArgumentError(f"{name} cannot be encoded: {error}") from None


def path(name: str, value: object) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    return string(name, os.fsdecode(value))


def find(name: str, key: Key, names: Sequence[str], kind: str) -> int:
    """The number of an object, given by name or number. Negative ones count from the end."""
    if not names:
        raise ArgumentError(f"{name} is {key!r}, but the scene has no {kind}s")
    if not isinstance(key, str):
        return integer(name, key, -len(names), len(names) - 1) % len(names)
    if not key or key not in names:
        known = ", ".join([repr(each) for each in names if each][:20]) or "none"
        raise ArgumentError(f"{name}: no {kind} is named {key!r}; those with names: {known}")
    return names.index(key)


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether it has items. Text and arrays with no axes claim to, but stand for one value."""
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


def keys(value: Any) -> tuple[list[Key], tuple[int, ...]]:
    """One key or several as a list, and the shape that they give an array of values."""
    if not is_several(value):
        return [value], ()
    listed = list(value)
    return listed, (len(listed),)


def as_array(name: str, value: Any) -> NDArray[Any]:
    """Any array as NumPy's, on the host. It may share memory with `value`."""
    converters: list[Callable[[Any], NDArray[Any]]] = [np.asarray]
    if not isinstance(value, np.ndarray | list | tuple | int | float):
        converters = [_from_tensor, _from_dlpack, np.asarray]
    for convert in converters:
        try:
            return convert(value)
        except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
            failure = error
    raise ArgumentError(f"{name} is not an array that NumPy can read: {failure}") from None


def _from_tensor(value: Any) -> Any:
    # PyTorch exports nothing that has a gradient, and no host view of a GPU's memory.
    return np.asarray(value.detach().cpu())


def _from_dlpack(value: Any) -> Any:
    is_on_host = value.__dlpack_device__()[0] == 1
    return np.from_dlpack(value) if is_on_host else np.from_dlpack(value, device="cpu")


def _shape_text(shape: Sequence[int | str]) -> str:
    return f"({', '.join(map(str, shape))}{',' if len(shape) == 1 else ''})"


def floats(
    name: str,
    value: ArrayInput,
    shape: tuple[int | str, ...],
    dtype: type[np.floating[Any]] = np.float64,
    members: int | None = None,
) -> NDArray[Any]:
    """A C-contiguous array of finite numbers. An axis that `shape` gives a name may be any length.

    With `members`, the result has a first axis of that length. `value` may leave that axis out.
    """
    array = as_array(name, value)
    if array.dtype.kind not in "fiu":
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be {'real numbers' if shape else 'a number'}, not {found}")
    shapes = [shape] if members is None else [(members, *shape), shape]
    if not any(
        len(each) == array.ndim
        and all(isinstance(a, str) or a == b for a, b in zip(each, array.shape, strict=True))
        for each in shapes
    ):
        expected = " or ".join(map(_shape_text, shapes))
        raise ArgumentError(f"{name} must have shape {expected}, not {array.shape}")
    if members is not None and array.ndim == len(shape):
        array = np.broadcast_to(array, (members, *array.shape))
    with np.errstate(over="ignore"):
        result = np.array(array, dtype, order="C")
    if not np.isfinite(result).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(result)))[0].tolist()[: result.ndim]
        raise ArgumentError(
            f"{name}{place or ''} is {array[tuple(place)]}, and must be a finite {result.dtype}"
        )
    return result


def indices(name: str, value: ArrayInput | slice, count: int) -> NDArray[np.uint32]:
    """Some of `count` items, as NumPy selects them: by a number, a list, a slice or a mask."""
    if isinstance(value, slice):
        for bound in (value.start, value.stop, value.step):
            if bound is not None:
                integer(f"each part of the slice {name}", bound, -sys.maxsize, sys.maxsize)
        if value.step == 0:
            raise ArgumentError(f"{name} is a slice with a step of 0")
        return np.arange(count, dtype=np.uint32)[value].copy()
    array = as_array(name, list(value) if isinstance(value, set) else value)
    if array.dtype == np.bool_:
        if array.shape != (count,):
            raise ArgumentError(f"{name} as a mask must have shape ({count},), not {array.shape}")
        return np.flatnonzero(array).astype(np.uint32)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must be integers or a mask, not {array.dtype}")
    if array.ndim > 1:
        raise ArgumentError(f"{name} must be a flat list, not of shape {array.shape}")
    for extreme in (int(array.min()), int(array.max())) if array.size else ():
        if not -count <= extreme < count:
            raise ArgumentError(f"{name} has {extreme}, but there are only {count}")
    return (array.reshape(-1).astype(np.int64) % max(count, 1)).astype(np.uint32)
