"""A ray caster in float64 that shares nothing with the kernels.

A surface is a function of an origin (3,) and directions (rays, 3). It gives (rays, any): the
parameters at which each ray crosses it, with NaN or infinity for none.
"""

import numpy as np


def triangles(vertices, faces):
    """Möller and Trumbore's test, with the triple products arranged for one origin."""
    a, b, c = np.asarray(vertices, np.float64)[faces].transpose(1, 0, 2)

    def cross(origin, rays):
        first, second, start = b - a, c - a, origin - a
        turned = np.cross(start, first)
        determinant = rays @ np.cross(second, first).T
        u, v = rays @ np.cross(second, start).T / determinant, rays @ turned.T / determinant
        is_inside = (u >= -1e-12) & (v >= -1e-12) & (u + v <= 1 + 1e-12)
        return np.where(is_inside, (second * turned).sum(1) / determinant, np.nan)

    return cross


def plane(point, normal):
    return lambda origin, rays: (np.dot(point - origin, normal) / (rays @ normal))[:, None]


def round_about(center, radius, axis=(0, 0, 0)):
    """A sphere or, given a unit axis, an endless cylinder, by the quadratic formula."""
    across = np.eye(3) - np.outer(axis, axis)

    def cross(origin, rays):
        start, rays = across @ (origin - center), rays @ across
        a, b, c = (rays**2).sum(1), rays @ start, start @ start - radius**2
        root = np.sqrt(b * b - a * c)
        return np.stack([-b - root, -b + root], 1) / a[:, None]

    return cross


def part(surface, keeps):
    """The points of a surface for which `keeps` holds."""

    def cross(origin, rays):
        found = surface(origin, rays)
        return np.where(keeps(origin + found[..., None] * rays[:, None]), found, np.nan)

    return cross


def joined(*surfaces):
    return lambda origin, rays: np.hstack([each(origin, rays) for each in surfaces])


def capsule(a, b, radius):
    length = np.linalg.norm(b - a)
    axis = (b - a) / length
    return joined(
        part(round_about(a, radius), lambda p: (p - a) @ axis <= 0),
        part(round_about(b, radius), lambda p: (p - b) @ axis >= 0),
        part(round_about(a, radius, axis), lambda p: abs((p - (a + b) / 2) @ axis) < length / 2),
    )


def cylinder(center, axis, radius, height):
    caps = [plane(center + side * axis * height / 2, axis) for side in (-1, 1)]
    return joined(
        part(round_about(center, radius, axis), lambda p: abs((p - center) @ axis) < height / 2),
        part(joined(*caps), lambda p: ((p - center) ** 2).sum(-1) <= radius**2 + height**2 / 4),
    )


def is_in_box(points, center, axes, size):
    return (abs((points - center) @ axes) <= np.divide(size, 2) + 1e-12).all(-1)


def box(center, axes, size):
    """`axes` has the box's in its columns."""
    faces = [
        plane(center + side * axis * length / 2, axis)
        for axis, length in zip(axes.T, size, strict=True)
        for side in (-1, 1)
    ]
    return part(joined(*faces), lambda p: is_in_box(p, center, axes, size))


def rays_of(camera, pixels):
    """Through (pixels, 2) columns and rows, and scaled to a depth of 1."""
    forward = np.subtract(camera.target, camera.position)
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, camera.up)
    right /= np.linalg.norm(right)
    pitch = 2 * np.tan(np.radians(camera.fov / 2)) / camera.height
    offsets = (pixels + 0.5 - np.array([camera.width, camera.height]) / 2) * pitch
    return forward + offsets @ np.array([right, np.cross(forward, right)])


def cast(surfaces, camera, pixels):
    """The depth at each pixel, and the number from 1 of the surface there; 0 and 0 for none."""
    rays = rays_of(camera, pixels)
    nearest = []
    with np.errstate(all="ignore"):
        for surface in surfaces:
            found = surface(np.array(camera.position), rays)
            is_seen = (found >= camera.near) & (found < camera.far)
            nearest.append(np.where(is_seen, found, np.inf).min(1))
    depth = np.min(nearest, 0)
    return np.where(depth < np.inf, depth, 0), np.where(
        depth < np.inf, np.argmin(nearest, 0) + 1, 0
    )
