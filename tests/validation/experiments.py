"""The experiments of docs/validation.md. Each runs a scene and measures it beside the right answer,
which is a closed form or a published figure. They write their files in the current folder."""

import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapes
from meshes import read_obj

ROOT = Path(__file__).resolve().parents[2]
SCENES = ROOT / "scenes" / "validation"
GRAVITY = 9.81
DENSITY = 0.2

# Tip drop over tip reach of a heavy elastica, by its density g L^3 / B.
CANTILEVER = {1: 0.124562, 3: 0.364621, 10: 1.06680, 30: 2.54721, 100: 5.88810}


@dataclass
class Result:
    measured: float
    right: float

    @property
    def error(self):
        return self.measured / self.right - 1


class Lab:
    """Runs scenes on the first back end, and checks that any others give the same bits."""

    def __init__(self, baize, backends=("cpu",)):
        self.baize = baize
        self.backends = backends
        self.report = {}

    def run(self, scene, **settings):
        """`material__bend=1` sets a key of the first cloth, and `_fps=30` one of the scene."""
        command = [self.baize, "run", SCENES / scene, "--out=lab.npy", "--report=lab.json"]
        for key, value in settings.items():
            path = key[1:] if key.startswith("_") else f"cloths.0.{key}"
            command.append(f"--set={path.replace('__', '.')}={json.dumps(value, default=str)}")
        hashes = set()
        for backend in self.backends:
            done = subprocess.run(
                [*command, f"--backend={backend}"], capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            self.report = json.loads(Path("lab.json").read_text())
            hashes.add(self.report["state_hash"])
        assert len(hashes) == 1, f"{self.backends} differ on {command}"
        return np.load("lab.npy").astype(float)


def shape_keys(shape):
    """A number is the side of a grid, and a path a mesh."""
    return (
        {"grid__particles": [shape] * 2}
        if isinstance(shape, int)
        else {"grid": None, "mesh": shape}
    )


def hanging(lab, shape, fps=60, stretch=(100, 100), along="weft", **keys):
    rotate = [90, 0, 0] if along == "weft" else [0, 0, 90]
    frames = lab.run(
        "hanging.yaml",
        **shape_keys(shape),
        _fps=fps,
        _frames=round(0.6 * fps),
        rotate=rotate,
        material__stretch=stretch,
        **keys,
    )
    bottom = frames[0, :, 1] < -0.4999
    drop = (frames[0] - frames[-1])[bottom, 1].mean()
    return Result(drop, DENSITY * GRAVITY / (2 * stretch[along == "weft"]))


def cantilever(lab, gamma, mesh=None):
    keys = {"grid": None, "mesh": mesh, "translate": [0, 0, 0]} if mesh else {}
    bend = DENSITY * GRAVITY * shapes.LENGTH**3 / gamma
    frames = lab.run("cantilever.yaml", material__bend=bend, **keys)
    tip = frames[-1, frames[0, :, 0] > 0.9999 * shapes.LENGTH].mean(axis=0)
    return Result(-tip[1] / tip[0], CANTILEVER[gamma])


def catenary(lab):
    """Also returns the strip's points."""
    points = lab.run("catenary.yaml")[-1]
    return Result(-points[:, 1].min(), 0.265438), points


def terminal_speed(lab, shape=9):
    """Also returns the speed in each frame."""
    frames = lab.run("terminal.yaml", **shape_keys(shape))
    speeds = -60 * np.diff(frames[:, :, 1].mean(axis=1))
    return Result(speeds[-1], math.sqrt(2 * DENSITY * GRAVITY / (1.225 * 1.17))), speeds


CAPSTAN = 0.611422


def capstan_speed(lab, hanging):
    """Of the long end, after a second."""
    frames = lab.run("capstan.yaml", mesh=shapes.wrap("wrap.obj", hanging))
    return 60 * (frames[-2, -1, 1] - frames[-1, -1, 1])


def capstan(lab):
    low, high = 0.8 * CAPSTAN, 1.2 * CAPSTAN
    for _ in range(8):
        middle = (low + high) / 2
        low, high = (low, middle) if capstan_speed(lab, middle) > 0.001 else (middle, high)
    return Result((low + high) / 2, CAPSTAN)


# The range of drape coefficients for each kind of cloth. Polyester's is that of light woven
# synthetics, and tablecloth's that of plain woven cotton.
DRAPE = {
    "silk": (0.2, 0.4),
    "polyester": (0.2, 0.4),
    "wool": (0.4, 0.7),
    "cotton": (0.6, 0.76),
    "tablecloth": (0.6, 0.76),
    "denim": (0.7, 0.9),
}


def shadow_area(points, faces, pixel=0.0005):
    """Of triangles on the ground, under a light that is far above them."""
    side = round(2.2 * shapes.SPECIMEN / pixel)
    dark = np.zeros((side, side), dtype=bool)
    for corners in points[np.array(faces)][:, :, ::2] / pixel + side / 2 + (0.31, 0.47):
        low, high = corners.min(axis=0).astype(int), corners.max(axis=0).astype(int) + 1
        u, v = np.ogrid[low[0] : high[0], low[1] : high[1]]
        sides = [
            (b[0] - a[0]) * (v - a[1]) > (b[1] - a[1]) * (u - a[0])
            for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True)
        ]
        dark[u, v] |= (sides[0] == sides[1]) & (sides[1] == sides[2])
    return dark.sum() * pixel**2


def drape_coefficient(lab, mesh, material):
    """The fraction of the overhang's shadow that is left at rest."""
    points = lab.run("cusick.yaml", mesh=mesh, material=material)[-1]
    assert lab.report["settled"]
    support, specimen = math.pi * shapes.SUPPORT**2, math.pi * shapes.SPECIMEN**2
    shadow = shadow_area(points, read_obj(mesh)[1])
    return (shadow - support) / (specimen - support)


def limited_strains(lab, side=128, **keys):
    """For each frame, the 99th percentile and the largest of the edges' strains."""
    frames = lab.run("limit.yaml", **shape_keys(side), **keys).reshape(-1, side, side, 3)
    lengths = [np.linalg.norm(np.diff(frames, axis=axis), axis=3) for axis in (1, 2)]
    strains = np.hstack([each.reshape(len(frames), -1) for each in lengths]) * (side - 1) - 1
    return np.percentile(strains, 99, axis=1), strains.max(axis=1)


def real_mesh(lab, path, frames=30):
    """Scales a mesh to a metre. Returns how far it moves with no gravity, and its frames as it
    falls onto a floor that is just below it."""
    check = subprocess.run([lab.baize, "check", path, "--json"], capture_output=True, check=True)
    survey = json.loads(check.stdout)["cloths"][0]["mesh"]
    low, high = np.array(survey["bounds"])
    scale = 1 / (high - low).max()
    keys = {
        "mesh": path,
        "scale": scale,
        "translate": [0, 0.003 - scale * low[1], 0],
        "_frames": frames,
    }
    floating = lab.run("mesh.yaml", _gravity=[0, 0, 0], **keys)
    if path.suffix == ".obj":
        placed = read_obj(path)[0] * scale + keys["translate"]
        np.testing.assert_allclose(floating[0], placed, rtol=1e-6, atol=1e-6)
    return np.abs(floating - floating[0]).max(), lab.run("mesh.yaml", **keys)
