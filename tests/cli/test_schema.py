"""docs/scene.schema.json under a real validator, and the hashes of a scene that sets every key."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_text("utf-8"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)

# Every key of 0.2.0, and none at its default. Leave it as it is: its hashes are pinned below.
EVERY_KEY = """\
version: 1
fps: 50
frames: 0
until: rest
rest_speed: 0.002
seed: 18446744073709551615
gravity: [0.1, -9, 0.2]
drag: 0.3
preroll: 0.02
solver: {substeps: 5, max_substeps: 900, sleep: true}
air: {density: 1.1, wind: [1, 2, 3], gusts: 0.4, gust_period: 3, drag: 1.2, lift: 1.3, skin: 0.03}
camera: {position: [1, 2, 3], target: [0, 1, 0], fov: 40}
cloths:
  - name: sheet
    grid: {size: [1.1, 1.2], particles: [4, 5]}
    scale: 0.9
    rotate: [1, 2, 3]
    translate: [0.1, 2, 0.3]
    velocity: [0.4, 0.5, 0.6]
    material: {preset: wool, density: 0.3, thickness: 0.003, friction: 0.6, restitution: 0.1,
               stretch: [100, 110], shear: 21, bend: [2e-5, 3e-5], poisson: 0.2, damping: 0.001,
               max_stretch: 0.3, stiffen_from: 0.1, hysteresis: 7}
    pressure: 2
    rest_shape: flat
    tethers: true
    self_collision: false
    grain: [1, 0, 2]
    color: "#b5372f"
    checker: 3
    texture: a.png
    seams: {name: hem, a: [0, 1], b: {vertices: [16, 17, 18]}, begin: 1, end: 3, weightless: false}
    pins:
      - {name: corner, vertices: [2, 3], follow: wall}
      - box: [[-5, -6, -7], [5, 6, 7]]
        begin: 1
        end: 9
        frequency: 3
        damping_ratio: 0.5
        path:
          hermite: {begin: 1.5, end: 2, x0: [1, 2, 3], dx0: [4, 5, 6], x1: [7, 8, 9],
                    dx1: [3, 2, 1], sx0: [1, 2], sx1: [3, 4]}
          turn: [{begin: 2, end: 3, axis: [1, 1, 0], angle: 30, ease: false}]
          mode: absolute
          outside: free
          pivot: [0.1, 0.2, 0.3]
      - {sphere: {center: [0.1, 2, 0.2], radius: 3}, begin: 10, stiffness: 4, damping: 5}
  - mesh: a.obj
    weld: 0.001
    subdivide: 1
    translate: [0, 3, 0]
    material: {springs: {structural: rigid, shear: 3, bend: 4, damping: 0.01}}
    pins: [{group: top}]
  - {grid: {particles: [9, 9]}, translate: [0, 4, 0], lod: 2, material: silk}
  - {grid: {particles: [3, 3]}, translate: [0, 5, 0], material: {tear: 0.5}}
  - {mesh: b.obj, translate: [0, 6, 0], material: denim, seams: {mesh: true}}
seams: [{a: {cloth: 0, from: 4, to: 12, step: 4}, b: {cloth: 3, from: 2, to: 0}}]
colliders:
  - name: wall
    plane: {point: [1, -2, 3], normal: [0.1, 1, 0.2]}
    friction: 0.1
    restitution: 0.2
    rolling_friction: 0.3
    spin_decay: 0.4
    color: [0.1, 0.2, 0.3]
  - sphere: {center: [5, 6, 7], radius: 0.1}
    path:
      keys: [{time: 1, position: [1, 2, 3], velocity: [4, 5, 6]}, {time: 2, rotate: [7, 8, 9]}]
  - capsule: {a: [7, 8, 9], b: [8, 9, 7], radius: 0.2}
  - {box: {center: [9, 1, 2], size: [1, 2, 3]}, rotate: [4, 5, 6]}
  - {mesh: a.obj, scale: 2, rotate: [1, 2, 3], translate: [-9, 0, 1], weld: true,
     cache: {file: "%d.obj", fps: 24, start: -1}}
table: {name: t, preset: 8ft, pockets: nets, length: 2.4, width: 1.2, nose_height: 0.035,
        corner_mouth: 0.12, side_mouth: 0.13, corner_jaw: 140, side_jaw: 100, corner_shelf: 0.04,
        side_shelf: 0.005, sliding_friction: 0.21, rolling_friction: 0.02, spin_decay: 10,
        restitution: 0.4, cushion_friction: 0.22, cushion_restitution: 0.8, ball_friction: 0.06,
        color: [0, 0.5, 0]}
balls:
  - {name: cue, position: [-0.5, 0.2, 0.1], velocity: [1, 2, 3], spin: [4, 5, 6], radius: 0.03,
     mass: 0.2, friction: 0.3, restitution: 0.9, color: [1, 1, 1], number: 12}
  - path: {spring: {begin: 1, target: [1, 2, 3], frequency: 2, damping_ratio: 0.7}}
rack: {name: r, game: nine, gap: 0.001, noise: 0.002, radius: 0.029, mass: 0.18, friction: 0.25,
       restitution: 0.93}
springs:
  - {name: s, a: {ball: cue}, b: {point: [1, 2, 3]}, rest_length: 2, frequency: 3,
     damping_ratio: 0.4, rope: true, break_force: 50}
  - {a: {cloth: sheet, vertex: 7}, b: {ball: 2}, stiffness: 6, damping: 7}
shots:
  - {name: first, ball: 2, at: 1, speed: 2, aim: 3, elevation: 4, offset: [0.1, 0.2], cue_mass: 0.5,
     end_mass: 0.006, tip_friction: 0.7, tip_restitution: 0.8,
     noise: {speed: 0.1, aim: 0.2, elevation: 0.3, offset: [0.01, 0.02]}}
"""


class Loader(yaml.SafeLoader):
    """Reads 1e-5 as a number, as YAML 1.2 and baize do."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789")
)


def faults(text):
    return [fault.message for fault in VALIDATOR.iter_errors(yaml.load(text, Loader))]


def test_the_schema_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


def test_every_example_is_valid():
    scenes = sorted((ROOT / "scenes").rglob("*.yaml"))
    assert len(scenes) > 10
    assert {scene.name: found for scene in scenes if (found := faults(scene.read_text()))} == {}
    assert faults(EVERY_KEY) == []


@pytest.mark.parametrize(
    ("scene", "good", "bad"),
    [
        ("%s: [0, 0, 0]", "gravity", "gravty"),
        ("solver: {%s: true}", "sleep", "slep"),
        ("cloths: [{grid: {}, material: {%s: 1}}]", "density", "desnity"),
        ("balls: [{path: {turn: {%s: 9, end: 1}}}]", "angle", "angel"),
        ("fps: %s", "30", "fast"),
        ("frames: %s", "2", "1.5"),
        ("gravity: %s", "[0, 0, 0]", "[0, 0]"),
        ("until: %s", "rest", "still"),
        ("cloths: [{grid: {}, material: %s}]", "wool", "tweed"),
        ("table: %s", "7ft", "6ft"),
        ("balls: [{color: '%s'}]", "#ff0000", "red"),
        ("fps: %s", "0.01", "0"),
        ("solver: {substeps: %s}", "auto", "0"),
        ("balls: [{restitution: %s}]", "1", "1.5"),
        ("cloths: [{grid: {}, material: {tear: %s}}]", "0", "1e-5"),
        ("cloths: [{grid: {}, material: {bend: %s}}]", "[0, 1e-5]", "[0, -1e-5]"),
        ("colliders: [{sphere: {%s}}]", "radius: 1", ""),
        ("colliders: [{plane: {}, box: %s}]", "null", "{size: [1, 1, 1]}"),
    ],
)
def test_the_schema_and_the_loader_agree(baize, scene, good, bad):
    assert faults(scene % good) == []
    Path("a.yaml").write_text(scene % good)
    baize("check", "a.yaml")
    assert faults(scene % bad) != []
    Path("a.yaml").write_text(scene % bad)
    assert "a.yaml:1: " in baize.refuses("check", "a.yaml")


def test_the_hashes_of_every_key_stay_as_files_store_them(baize):
    triangle = "v 0 0 0\nv 1 0 0\nv 0 0 1\ng top\nf 1 2 3\n"
    Path("a.obj").write_text(triangle)
    Path("0.obj").write_text(triangle)
    Path("b.obj").write_text(triangle + "v 2 0 0\nv 3 0 0\nv 2 0 1\nf 4 5 6\nl 2 4\n")
    Path("a.yaml").write_text(EVERY_KEY)
    baize("run", "a.yaml", "--report=a.json", "--hashes=a.log")
    # Retuning a preset may change the scene's hash, but never the lasting hash in the log.
    assert json.loads(Path("a.json").read_text())["scene_hash"] == "1653f4f5edcf6a1f"
    assert "scene: 6120ed449547135e" in Path("a.log").read_text()
