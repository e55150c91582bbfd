"""Where simulations run."""

import dataclasses

from baize._native import call, ffi, lib, listed, record
from baize.errors import DeviceError


@dataclasses.dataclass(frozen=True)
class Device:
    """An OpenCL device. Pass it, its number or part of its name as a world's `device`."""

    number: int
    name: str
    platform: str
    driver: str
    is_gpu: bool
    is_integrated: bool
    compute_units: int
    memory_bytes: int


@dataclasses.dataclass(frozen=True)
class Info:
    """Where and how a world runs."""

    backend: str
    """ "cpu", "opencl" or "reference"."""
    backend_reason: str
    """Why "auto" chose it."""
    device: str
    driver: str
    layout: str
    """Such as "avx2, 2 threads"."""
    substeps: int
    """The nominal count in a frame."""
    substeps_reason: str
    frame_substeps: int
    """The count in the last frame."""
    buffer_bytes: int


def devices() -> list[Device]:
    """The OpenCL devices. It is empty if there is none, or if OpenCL is not installed."""
    made = ffi.new("BaizeDeviceList **")
    try:
        call(lib.baize_device_list_create, made)
    except DeviceError:
        return []
    with ffi.gc(made[0], lib.baize_device_list_destroy) as found:
        infos = listed(lib.baize_device_list_get, found)
        return [record(Device, info, number=number) for number, info in enumerate(infos)]
