#!/usr/bin/python3
"""Runs the scenes that try contact between triangles, and prints a row of figures for each.

Every frame's crossings are counted by ../shared/tools/crossings.py, which shares no code with
baize. That takes seconds a frame, so a broad phase first culls what is clearly apart.

The exit status is 1 if a scene has a crossing, does not settle where it should, or gives other
bits on OpenCL.
"""

import argparse
import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from broad_phase import with_broad_phase
from meshes import irregular_square, sheet, write_obj

ROOT = Path(__file__).resolve().parents[2]
FLOOR = {"plane": {}}
UPRIGHT = {"rotate": [-90, 0, 0]}
TURN = {"angle": 180, "begin": 1.2, "end": 2.4}


def grid(n, size=1):
    return {"grid": {"size": [size, size], "particles": [n, n]}}


def pile(sheet, thickness):
    cloth = {**sheet, "rotate": [88, 0, 3], "translate": [0, 0.545, 0]}
    cloth["material"] = {"thickness": thickness}
    return {"frames": 600, "until": "rest", "drag": 6, "cloths": [cloth], "colliders": [FLOOR]}


def stack(sheets):
    cloths = [
        {**sheet, "rotate": [0, 9 * k, 0], "translate": [0, 0.53 + 0.01 * k, 0]}
        for k, sheet in enumerate(sheets)
    ]
    colliders = [{"sphere": {"center": [0, 0.25, 0], "radius": 0.25}}, FLOOR]
    return {"frames": 600, "until": "rest", "drag": 3, "cloths": cloths, "colliders": colliders}


def twist(sheet):
    turn = {"turn": {"axis": [1, 0, 0], "angle": 720, "end": 1.5}}
    pins = [
        {"box": [[-1, -1, -1], [-0.499, 1, 1]]},
        {"box": [[0.499, -1, -1], [1, 1, 1]], "path": turn},
    ]
    return {"frames": 95, "drag": 3, "cloths": [{**sheet, "pins": pins}]}


def spot(sheet, meshes):
    cloth = {**sheet, "scale": 2, "translate": [0, 1.1, 0]}
    body = {"mesh": str(meshes / "collider_spot.obj")}
    return {"frames": 120, "drag": 3, "cloths": [cloth], "colliders": [body]}


def meeting(first, second):
    cloths = [
        {**first, "rotate": [3, 20, 0], "translate": [0, 0.2, 0], "velocity": [0, -10, 0]},
        {**second, "translate": [0, -0.2, 0], "velocity": [0, 10, 0]},
    ]
    return {"frames": 20, "gravity": [0, 0, 0], "cloths": cloths}


def dress(meshes, **keys):
    cloth = {"mesh": str(meshes / "cloth_dress_panels.obj"), "seams": "mesh", **UPRIGHT, **keys}
    body = {"mesh": str(meshes / "collider_mannequin.obj"), **UPRIGHT}
    body["path"] = {"turn": TURN, "pivot": [0, 0, 0]}
    return {"frames": 150, "drag": 3, "cloths": [cloth], "colliders": [body]}


def all_scenes(meshes, folder):
    irregular = {"mesh": str(meshes / "cloth_square_irregular_2k.obj")}
    return {
        "pile": pile(grid(128), 0.002),
        "pile-mesh": pile(irregular, 0.004),
        "stack": stack([grid(24)] * 10),
        "stack-mesh": stack(
            [{"mesh": str(write_obj(folder / "jittered.obj", *irregular_square(16)))}] * 10
        ),
        "twist": twist(grid(48)),
        "twist-mesh": twist(irregular),
        "spot": spot(grid(64), meshes),
        "spot-mesh": spot(irregular, meshes),
        "meeting": meeting(grid(48), grid(48)),
        "meeting-mesh": meeting(irregular, irregular),
        "dress": dress(meshes),
        "dress-soft": dress(
            meshes, seams={"mesh": True, "end": 0.6}, material={"stretch": 50, "shear": 10}
        ),
    }


def triangles_of(scene, counter):
    """All of them, and those with no stitched vertex."""
    parts, stitched, first = [], [], 0
    for cloth in scene["cloths"]:
        if "grid" in cloth:
            points, cells = sheet(*cloth["grid"]["particles"])
            triangles = np.array(cells)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        else:
            points, triangles = counter.read_obj(cloth["mesh"])
            for words in map(str.split, Path(cloth["mesh"]).read_text().splitlines()):
                stitched += [first + int(w) for w in words[1:4] if words[0] == "stitch"]
        parts.append(first + triangles)
        first += len(points)
    whole = np.concatenate(parts)
    return whole, whole[~np.isin(whole, stitched).any(axis=1)]


def in_body_frame(points, body, time):
    """Undoes the mannequin's turn, which eases in and out, and its standing upright."""
    if "path" not in body:
        return points
    u = np.clip((time - TURN["begin"]) / (TURN["end"] - TURN["begin"]), 0, 1)
    angle = np.radians(TURN["angle"]) * u * u * (3 - 2 * u)
    x, y, z = points.T
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.stack([cosine * x - sine * z, -(sine * x + cosine * z), y], axis=1)


def max_crossings(scene, frames, counter):
    whole, unsewn = triangles_of(scene, counter)
    bodies = [(c, counter.read_obj(c["mesh"])) for c in scene.get("colliders", []) if "mesh" in c]
    most = 0
    for index, points in enumerate(frames.astype(float)):
        found = counter.within(points, unsewn)
        for body, mesh in bodies:
            found += counter.between(in_body_frame(points, body, index / 60), whole, *mesh)
        most = max(most, found)
    return most


def run(options, stem, backend, *flags):
    """Returns the report, and the hash of each frame."""
    command = [options.baize, "run", f"{stem}.json", f"--backend={backend}", *flags]
    command += [f"--report={stem}.{backend}.report.json", f"--hashes={stem}.{backend}.txt"]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    lines = Path(f"{stem}.{backend}.txt").read_text().splitlines()
    report = json.loads(Path(f"{stem}.{backend}.report.json").read_text())
    return report, [line for line in lines if line[:1].isdigit()]


def try_scene(options, stem, scene, counter):
    """Prints its row, and returns whether it passed."""
    Path(f"{stem}.json").write_text(json.dumps(scene))
    report, hashes = run(options, stem, "cpu", f"--out={stem}.npy", f"--threads={options.threads}")
    frames = np.load(f"{stem}.npy")
    crossings = max_crossings(scene, frames, counter)
    speed = 60 * np.linalg.norm(frames[-1].astype(float) - frames[-2], axis=1).max()
    compared = min(options.opencl_frames, len(frames) - 1)
    others = run(options, stem, "opencl", f"--frames={compared}")[1] if compared else hashes[:1]
    is_equal = others == hashes[: compared + 1]
    gap = report["seam_gap"] or 0
    cells = [stem.name, report["particles"], len(frames) - 1, crossings, f"{1000 * speed:.3g}"]
    cells += [f"{1000 * gap:.3g}", compared if is_equal else "**differs**"]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return crossings == 0 and is_equal and gap < 0.001 and ("until" not in scene or speed < 0.001)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="of the scenes; default: all")
    parser.add_argument("--baize", type=Path, default=ROOT / "build" / "baize")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--opencl-frames", type=int, default=600, help="the most to compare")
    parser.add_argument("--keep", type=Path, help="a folder for the scenes and their frames")
    parser.add_argument("--no-broad-phase", action="store_true", help="give the counter every pair")
    options = parser.parse_args()
    spec = importlib.util.spec_from_file_location("counter", options.shared / "tools/crossings.py")
    counter = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(counter)
    counter.count = counter.count if options.no_broad_phase else with_broad_phase(counter.count)
    print("| scene | particles | frames | crossings | last mm/s | seams, mm | equal frames |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        scenes = all_scenes(options.shared.resolve() / "meshes", folder)
        passed = [
            try_scene(options, folder / n, scenes[n], counter) for n in options.names or scenes
        ]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
