#!/usr/bin/python3
"""Runs seeded random scenes with default settings, and holds each against the laws of mechanics.

Nothing in a scene does work but gravity. So its kinetic energy may never be more than it started
with plus what gravity has given, a free scene must keep its momentum, and nothing may cross. All of
that is worked out here, from the frames. The exit status is 1 if a scene breaks a law.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from meshes import sheet, write_obj

MAX_GAIN = 0.02
MAX_DRIFT = 0.001
FRAMES = 15
SIDE = 0.3
GRAVITY = np.array([0, -9.81, 0])
DENSITIES = {"cotton": 0.15, "wool": 0.235, "polyester": 0.165, "denim": 0.324}
DENSITIES |= {"knit": 0.187, "tablecloth": 0.128, "silk": 0.06}
CUBE = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def log_uniform(random, low, high):
    return float(low * (high / low) ** random.random())


def sheets(random, height, velocity, is_sewn):
    """One sheet at any angle, or two halves that a seam joins where they touch."""
    n = int(random.integers(5, 8))
    cloth = {"material": {"preset": str(random.choice(list(DENSITIES)))}, "velocity": velocity}
    cloth["material"]["thickness"] = log_uniform(random, 3e-4, 5e-3)
    cloth["translate"] = [*random.uniform(-0.03, 0.03, 1), height, *random.uniform(-0.03, 0.03, 1)]
    if not is_sewn:
        grid = {"size": [SIDE, SIDE], "particles": [2 * n, 2 * n]}
        return [cloth | {"grid": grid, "rotate": random.uniform(-180, 180, 3).tolist()}]
    grid = {"size": [SIDE / 2, SIDE], "particles": [n, 2 * n]}
    cloth |= {"grid": grid, "rotate": [random.uniform(-180, 180), 0, 0]}
    shifts = [np.array([side * SIDE / 4, 0, 0]) for side in (-1, 1)]
    return [cloth | {"translate": (cloth["translate"] + shift).tolist()} for shift in shifts]


def seam_after(cloths):
    """Joins the last two."""
    columns, rows = cloths[-1]["grid"]["particles"]
    sides = [
        {"cloth": len(cloths) - 2 + k, "from": first, "to": first + columns * (rows - 1)}
        for k, first in enumerate((columns - 1, 0))
    ]
    a, b = (side | {"step": columns} for side in sides)
    return {"a": a, "b": b, "end": 0.001, "weightless": False}


def collider(random, folder):
    """Its top is at 0."""
    shape = random.choice(["plane", "sphere", "capsule", "box", "mesh"])
    radius = log_uniform(random, 0.005, 0.15)
    half = np.array([log_uniform(random, 0.005, 0.15) for _ in range(3)])
    if shape == "sphere":
        return {"sphere": {"center": [0, -radius, 0], "radius": radius}}
    if shape == "capsule":
        return {"capsule": {"a": [-0.3, -radius, 0], "b": [0.3, -radius, 0], "radius": radius}}
    if shape == "box":
        return {"box": {"center": [0, -half[1], 0], "size": (2 * half).tolist()}}
    if shape == "mesh":
        corners = np.array([[x, y, z] for x in (-1, 1) for y in (-2, 0) for z in (-1, 1)]) * half
        return {"mesh": str(write_obj(folder / "block.obj", corners, CUBE))}
    return {"plane": {}}


def scene_of(seed, folder):
    """Free bodies that collide; things thrown at a collider; or a ball thrown at a held sheet."""
    random = np.random.default_rng(seed)
    scene = {"frames": FRAMES, "cloths": [], "seams": [], "balls": [], "colliders": []}
    speed = random.uniform(1, 10)
    kind = ("free", "thrown", "thrown", "held")[seed % 4]
    layers = 2 if kind == "free" else int(random.integers(1, 3))
    for layer in range(layers):
        velocity = [0, -speed * (layer if kind == "free" else 0.5 + layer / 2), 0]
        is_sewn = kind != "held" and random.random() < 0.3
        scene["cloths"] += sheets(random, 0.22 + 0.44 * layer, velocity, is_sewn)
        scene["seams"] += [seam_after(scene["cloths"])] if is_sewn else []
    top = 0.44 * layers
    if kind == "free":
        scene["gravity"] = [0, 0, 0]
    elif kind == "thrown":
        scene["colliders"] = [collider(random, folder)]
    else:
        for layer, cloth in enumerate(scene["cloths"]):
            cloth |= {"rotate": [0, 25 * layer, 0], "velocity": [0, 0, 0]}
            cloth["translate"][1] = 0.006 * layer
        n = scene["cloths"][0]["grid"]["particles"][0]
        rim = [v for v in range(n * n) if not (0 < v % n < n - 1 and 0 < v // n < n - 1)]
        scene["cloths"][0]["pins"] = [{"vertices": rim}]
        top = 0.02
    if kind == "held" or random.random() < 0.4:
        radius = log_uniform(random, 0.02, 0.08)
        ball = {"radius": radius, "mass": log_uniform(random, 0.02, 5), "velocity": [0, -speed, 0]}
        scene["balls"] = [ball | {"position": [0.01, top + radius, 0.02]}]
    return scene


def bake(baize, scene, folder):
    """Returns positions, velocities, the balls' states, and the report."""
    (folder / "scene.json").write_text(json.dumps(scene))
    command = [baize, "run", "scene.json", "--backend=cpu", "--threads=1", "--out=%02d.ply"]
    command += ["--report=report.json"] + ["--balls-out=balls.csv"] * len(scene["balls"])
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    report = json.loads((folder / "report.json").read_text())
    bodies = [path.read_bytes().split(b"end_header\n")[1] for path in sorted(folder.glob("*.ply"))]
    table = np.array([np.frombuffer(body, "<f4", 7 * report["particles"]) for body in bodies])
    table = table.reshape(len(bodies), -1, 7).astype(float)
    balls = np.zeros((len(bodies), 9))
    if scene["balls"]:
        balls = np.loadtxt(folder / "balls.csv", delimiter=",", skiprows=1, usecols=range(3, 12))
    return table[..., :3], table[..., 3:6], balls, report


def surface_of(scene):
    """Returns masses, triangles, and for each vertex the lowest that it is sewn to."""
    masses, triangles, firsts = [], [], [0]
    for cloth in scene["cloths"]:
        points, cells = sheet(*cloth["grid"]["particles"])
        corners = np.bincount(np.ravel(cells), minlength=len(points))
        mass = DENSITIES[cloth["material"]["preset"]] * np.prod(cloth["grid"]["size"])
        masses.append(mass * corners / corners.sum())
        triangles.append(firsts[-1] + np.array(cells)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
        firsts.append(firsts[-1] + len(points))
    joined = np.arange(firsts[-1])
    for seam in scene["seams"]:
        a, b = (
            firsts[side["cloth"]] + np.arange(side["from"], side["to"] + 1, side["step"])
            for side in (seam["a"], seam["b"])
        )
        joined[b] = a
    return np.concatenate(masses), np.concatenate(triangles), joined


def piercings(points, triangles, joined):
    """Edges that go through a triangle with which they have no vertex or stitch in common."""
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    ends, corners = points[edges], points[triangles]
    meet = (ends.min(1)[:, None] <= corners.max(1)) & (ends.max(1)[:, None] >= corners.min(1))
    e, t = np.nonzero(meet.all(2))
    apart = (joined[edges[e], None] != joined[triangles[t]][:, None]).all((1, 2))
    (p, q), (a, b, c) = ends[e[apart]].swapaxes(0, 1), corners[t[apart]].swapaxes(0, 1)

    def volume(o, u, v, w):
        return np.einsum("ij,ij->i", u - o, np.cross(v - o, w - o))

    sides = np.array([volume(p, q, *side) for side in ((a, b), (b, c), (c, a))])
    is_within = (sides > 1e-14).all(0) | (sides < -1e-14).all(0)
    return int((is_within & (volume(a, b, c, p) * volume(a, b, c, q) < -1e-28)).sum())


def intrusions(points, triangles, scene, ball):
    """Triangles that have one of 28 points inside a collider, or deep inside the ball."""
    weights = np.array([(i, j, 6 - i - j) for i in range(7) for j in range(7 - i)]) / 6
    x = np.einsum("sk,tkd->tsd", weights, points[triangles])
    inside = np.zeros(x.shape[:2], bool)
    for shape in scene["colliders"]:
        if "plane" in shape:
            inside |= x[..., 1] < 0
        elif "box" in shape:
            inside |= (abs(x - shape["box"]["center"]) < np.array(shape["box"]["size"]) / 2).all(2)
        elif "mesh" in shape:
            rows = [line.split()[1:] for line in Path(shape["mesh"]).read_text().splitlines()]
            inside |= ((x > np.array(rows[0], float)) & (x < np.array(rows[7], float))).all(2)
        else:
            radius = (shape.get("sphere") or shape["capsule"])["radius"]
            along = x[..., 0] - np.clip(x[..., 0], -0.3, 0.3) * ("capsule" in shape)
            inside |= np.hypot(np.hypot(along, x[..., 1] + radius), x[..., 2]) < radius
    for body in scene["balls"]:
        inside |= np.linalg.norm(x - ball[:3], axis=2) < body["radius"] / 2
    return int(inside.any(1).sum())


class Result(NamedTuple):
    seed: int
    gain: float  # of energy, as a fraction of all that the scene has been given
    drift: float  # of momentum, as a fraction of its start; 0 unless it is free
    crossings: int  # in its worst frame
    substeps: float

    def holds(self):
        return self.gain <= MAX_GAIN and self.drift <= MAX_DRIFT and self.crossings == 0


def try_seed(baize, seed, folder):
    folder.mkdir(parents=True, exist_ok=True)
    scene = scene_of(seed, folder)
    x, v, balls, report = bake(Path(baize).resolve(), scene, folder)
    masses, triangles, joined = surface_of(scene)
    ball = (scene["balls"] or [{"mass": 0, "radius": 0}])[0]
    turning = 0.2 * ball["mass"] * ball["radius"] ** 2 * (balls[:, 6:] ** 2).sum(1)
    masses = np.append(masses, ball["mass"])
    places = np.concatenate([x, balls[:, None, :3]], axis=1)
    velocities = np.concatenate([v, balls[:, None, 3:6]], axis=1)
    kinetic = (velocities**2).sum(2) @ masses / 2 + turning
    work = (places - places[0]) @ np.array(scene.get("gravity", GRAVITY)) @ masses
    gain = ((kinetic - kinetic[0] - work) / (kinetic[0] + np.maximum.accumulate(work))).max()
    momenta = np.einsum("fvd,v->fd", velocities, masses)
    drift = np.linalg.norm(momenta - momenta[0], axis=1).max() if "gravity" in scene else 0
    crossings = max(
        piercings(points, triangles, joined) + intrusions(points, triangles, scene, state)
        for points, state in zip(x[1:], balls[1:], strict=True)
    )
    start = np.linalg.norm(momenta[0])
    return Result(seed, gain, drift / start if drift else 0, crossings, report["mean_substeps"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seeds", nargs="*", type=int, help="default: 0 to --count")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--baize", default=Path(__file__).resolve().parents[2] / "build" / "baize")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder for the scenes and their frames")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        for result in pool.map(
            lambda seed: try_seed(options.baize, seed, folder / str(seed)),
            options.seeds or range(options.count),
        ):
            results.append(result)
            if not result.holds():
                print(result, flush=True)
    _, gain, drift, crossings, _ = np.max(results, axis=0)
    print(f"{sum(result.holds() for result in results)} of {len(results)} scenes hold. At worst:")
    print(f"energy +{gain:.2%}, momentum {drift:.3%}, {crossings:.0f} crossings")
    return int(not all(result.holds() for result in results))


if __name__ == "__main__":
    sys.exit(main())
