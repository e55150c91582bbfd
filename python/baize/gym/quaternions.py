"""Arrays of unit quaternions x, y, z, w, along the last axis."""

import numpy as np

from baize.gym.tasks import Floats


def from_rotation_vector(turn: Floats) -> Floats:
    """By 2 atan(|turn| / 2), which is near |turn|. It needs no sine, in which machines differ."""
    return normalized(np.concatenate([turn / 2, np.ones_like(turn[..., :1])], axis=-1))


def normalized(q: Floats) -> Floats:
    result: Floats = q / np.sqrt((q * q).sum(axis=-1, keepdims=True))
    return result


def product(a: Floats, b: Floats) -> Floats:
    """The rotation b, and then a."""
    (av, aw), (bv, bw) = ((q[..., :3], q[..., 3:]) for q in (a, b))
    scalar = aw * bw - (av * bv).sum(axis=-1, keepdims=True)
    return normalized(np.concatenate([aw * bv + bw * av + np.cross(av, bv), scalar], axis=-1))


def up_in_own_axes(q: Floats) -> Floats:
    """How far each of a body's three axes points up."""
    x, y, z, w = np.moveaxis(q, -1, 0)
    return np.stack([2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)], axis=-1)
