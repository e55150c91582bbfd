"""Exceptions and warnings. Each error also derives from the built-in class that fits it."""

from collections.abc import Sequence


class Error(Exception):
    """The base of baize's exceptions. An argument of the wrong type gives a plain TypeError."""


class ArgumentError(Error, ValueError):
    """An argument has the wrong shape or value. The message names it."""


class SceneError(Error, ValueError):
    """A scene, or a file that it names, is wrong."""

    key: str = ""
    """The key at fault, such as "cloths.0.material.density", or "" if there is none."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class DeviceError(Error, RuntimeError):
    """The OpenCL device does not exist, or its driver failed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class NotFiniteError(Error, FloatingPointError):
    """The simulation flew apart. Reset or restore it to go on."""

    members: Sequence[int] = ()
    """Those that did, after a step. The others have finished the frame."""


class StateError(Error, RuntimeError):
    """The object is closed, belongs to another process, or was interrupted within a frame."""


class SimulationWarning(UserWarning):
    """A scene has a defect, or the simulation falls short of what the scene asks for."""
