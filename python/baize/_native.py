"""The C library. The build takes its declarations and defaults from the public headers.

cffi releases the GIL in every call. It does not check pointers or lengths, so callers must.
"""

import dataclasses
import functools
import itertools
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import cffi
import numpy as np

from baize import errors

CData = Any
T = TypeVar("T")


def _load() -> tuple[Any, Any]:
    # An editable install has the sources in one folder, and what was built in another.
    for folder in map(Path, sys.modules["baize"].__path__):
        for library in folder.glob("libbaize_python.*"):
            made = cffi.FFI()
            made.cdef((folder / "baize.cdef").read_text(encoding="utf-8"))
            # A daemon thread may still be in the library when the interpreter ends.
            return made, made.dlopen(str(library), getattr(made, "RTLD_NODELETE", 0))
    raise ImportError(
        f"{Path(__file__).parent} has baize's sources but not its library. Install the package "
        "with pip, or build with CMake and put the build's python folder on PYTHONPATH."
    )


ffi, lib = _load()
NULL: CData = ffi.NULL

_EXCEPTIONS: dict[int, type[errors.Error]] = {
    lib.BAIZE_INVALID_ARGUMENT: errors.ArgumentError,
    lib.BAIZE_BAD_FILE: errors.FileError,
    lib.BAIZE_WRITE_FAILED: errors.FileError,
    lib.BAIZE_NO_DEVICE: errors.DeviceError,
    lib.BAIZE_DEVICE_FAILED: errors.DeviceError,
    lib.BAIZE_OUT_OF_MEMORY: errors.OutOfMemoryError,
    lib.BAIZE_NOT_FINITE: errors.NotFiniteError,
}
_ERROR = ffi.typeof("BaizeError *")


def call(
    function: Callable[..., int],
    *arguments: object,
    about: str = "",
    bad_input: type[errors.Error] | None = None,
) -> None:
    """Calls a function whose last argument is a BaizeError, and raises its failure.

    `about` starts the message. `bad_input` is the class for an invalid argument or a bad file.
    """
    error = ffi.new(_ERROR)
    status = function(*arguments, error)
    if status == 0:
        return
    kind = _EXCEPTIONS.get(status, errors.Error)
    if bad_input and status in (lib.BAIZE_INVALID_ARGUMENT, lib.BAIZE_BAD_FILE):
        kind = bad_input
    exception = kind(f"{about}: {text(error.message)}" if about else text(error.message))
    if isinstance(exception, errors.SceneError):
        exception.key = text(error.key)
    raise exception


def new(kind: str, /, **fields: object) -> CData:
    """A pointer to a struct, started from its _INIT macro. Keep alive what `fields` point to."""
    struct = ffi.new(f"{kind} *", getattr(lib, f"baize_default_{kind}"))
    for field, value in fields.items():
        setattr(struct, field, value)
    return struct


def constant(name: str) -> float:
    """The value of a numeric macro, such as "BAIZE_NO_UV"."""
    return float(getattr(lib, f"baize_value_{name}"))


def pointer(array: np.ndarray[Any, Any] | None) -> CData:
    """Points to a C-contiguous array, and keeps it alive. None gives NULL."""
    return NULL if array is None else ffi.from_buffer(_array_type(array.dtype), array)


@functools.cache
def _array_type(dtype: np.dtype[Any]) -> Any:
    names = {"float32": "float", "float64": "double", "bool": "bool"}
    return ffi.typeof(f"{names.get(dtype.name, dtype.name + '_t')}[]")


@functools.cache
def struct_dtype(name: str) -> np.dtype[Any]:
    """The dtype of an array of a C struct that has no pointers."""
    struct = ffi.typeof(name)

    def of(kind: Any) -> Any:
        if kind.kind == "struct":
            return struct_dtype(kind.cname)
        if kind.kind == "array":
            return of(kind.item), (kind.length,)
        return {"double": "f8", "float": "f4", "_Bool": "?"}.get(kind.cname) or (
            f"i{ffi.sizeof(kind)}" if kind.kind == "enum" else kind.cname.removesuffix("_t")
        )

    names, fields = zip(*struct.fields, strict=True)
    formats, offsets = [of(field.type) for field in fields], [field.offset for field in fields]
    return np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": ffi.sizeof(struct)}
    )


def text(string: CData) -> str:
    """A copy of a C string. NULL gives ""."""
    return str(ffi.string(string).decode(errors="replace")) if string else ""


def listed(get: Callable[..., CData], *arguments: object) -> Iterator[CData]:
    """The results of a function that takes an index last, and gives NULL past the end."""
    return itertools.takewhile(bool, (get(*arguments, i) for i in itertools.count()))


def record(kind: type[T], struct: CData, **others: object) -> T:
    """A dataclass whose fields, apart from `others`, are the struct's of the same names."""
    names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    values = {name: getattr(struct, name) for name in names if name not in others}
    for name, value in values.items():
        if isinstance(value, ffi.CData):
            values[name] = text(value)
    return kind(**values, **others)


def warn(message: str) -> None:
    """Gives a SimulationWarning, at the line outside this package that led to it."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "baize":
        frame = frame.f_back
        level += 1
    warnings.warn(message, errors.SimulationWarning, stacklevel=level)


def own(handle: CData, destroy: Callable[[CData], object]) -> CData:
    """Has `destroy` called when the last reference to the result goes, in this process only.

    A forked child lacks the object's threads, and shares its files and devices with the parent.
    """
    process, getpid = os.getpid(), os.getpid

    def release(pointer: CData) -> None:
        if getpid() == process:
            destroy(pointer)

    return ffi.gc(handle, release)
