"""Pictures as arrays of (row, column, RGB), and what can be seen in them."""

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 480, 360
SIZE = f"{WIDTH}x{HEIGHT}"

# Seen from straight above, 2 m off, with x to the right and z down the picture.
CAMERA = "camera: {position: [0, 2, 0.001], target: [0, 0, 0], fov: 40}\n"
PIXELS_A_METRE = HEIGHT / (4 * np.tan(np.radians(20)))

# A plain green square of 9x9 particles, 0.1 m apart, that sags between its corners.
SHEET = (
    CAMERA
    + """\
frames: 12
drag: 3
cloths:
  - name: sheet
    grid: {size: [0.8, 0.8], particles: [9, 9]}
    color: "#00c000"
    checker: 0
    pins: [{vertices: [0, 8, 72, 80]}]
"""
)


def load(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def pixel_of(x, z):
    """(column, row) of a point at height 0, under CAMERA."""
    return round(WIDTH / 2 + x * PIXELS_A_METRE), round(HEIGHT / 2 + z * PIXELS_A_METRE)


def color_at(picture, x, z):
    column, row = pixel_of(x, z)
    return picture[row, column]


def tinted(picture, channels, by=70):
    """Where each of `channels`, such as "rg" for yellow, is well above each of the others."""
    strong = [i for i in range(3) if "rgb"[i] in channels]
    weak = [i for i in range(3) if i not in strong]
    return picture[..., strong].min(axis=-1) > picture[..., weak].max(axis=-1) + by


def dark(picture):
    """Where there is a panel."""
    return picture.max(axis=-1) < 60


def extent(mask):
    """(left, top, right, bottom) of what is true; all zero if nothing is."""
    rows, columns = np.nonzero(mask)
    if len(rows) == 0:
        return np.zeros(4, int)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
