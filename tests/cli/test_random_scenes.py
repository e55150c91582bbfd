"""What must hold for any scene, on seeded random ones: a finite state, equal bits, and a resume
that changes nothing. Under the sanitizers, also no leak. BAIZE_RANDOM_SCENES=N tries more."""

import json
import os
import random
from pathlib import Path

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("BAIZE_RANDOM_SCENES", "12")))
FRAMES = 12


class Dice(random.Random):
    def vector(self, size):
        return [self.uniform(-size, size) for _ in range(3)]

    def some(self, chance, **keys):
        return {key: value for key, value in keys.items() if self.random() < chance}

    def several(self, most, make):
        return [make() for _ in range(self.randint(0, most))]


def path(dice):
    position = dice.choice(
        [
            {"hermite": {"begin": 0.02, "end": 0.2, "x1": dice.vector(0.1)}},
            {"spring": {"target": dice.vector(0.1), "frequency": 3}},
            {"keys": [{"time": t / 10, "position": dice.vector(t / 30)} for t in range(3)]},
        ]
    )
    return position | dice.some(0.3, turn={"angle": dice.uniform(-40, 40), "end": 0.2})


def write_mesh(dice, name, columns, rows):
    """Uneven triangles, with an unused vertex and a repeated face."""
    points = [(c / 20, 0, r / 20) for r in range(rows) for c in range(columns)] + [(0, 0.3, 0)]
    points = np.array([np.add(point, dice.vector(0.012)) for point in points])
    corners = [r * columns + c + 1 for r in range(rows - 1) for c in range(columns - 1)]
    faces = [f"f {a} {a + b} {a + columns + 1}" for a in corners for b in (1, columns)]
    lines = [f"v {x} {y} {z}" for x, y, z in points] + faces + faces[:1]
    Path(name).write_text("\n".join(lines))
    return points


def cloth(dice, number):
    columns, rows = dice.randint(3, 9), dice.randint(3, 9)
    shape = {"grid": {"size": [columns / 20, rows / 20], "particles": [columns, rows]}}
    if dice.random() < 0.5:
        write_mesh(dice, f"{number}.obj", columns, rows)
        shape = {"mesh": f"{number}.obj"}
    fabric = {"stretch": dice.uniform(10, 100), "shear": 8}
    fabric |= dice.some(0.25, poisson=0.3, damping=1e-4)
    springs = {"springs": dice.some(0.5, structural="rigid", shear=0, damping=0.001)}
    material, extras = dice.choice(
        [
            (fabric | {"tear": 0.05}, {}),
            (
                fabric | dice.some(0.3, max_stretch=0.2),
                dice.some(0.3, tethers=True, rest_shape="flat"),
            ),
            (springs, dice.some(0.3, tethers=True)),
        ]
    )
    pins = [
        {"vertices": [vertex]}
        | dice.choice([{}, {"path": path(dice)}, {"frequency": 5}, {"begin": 0.05, "end": 0.15}])
        for vertex in dice.sample(range(9), dice.randint(0, 3))
    ]
    return {
        **shape,
        "rotate": dice.vector(60),
        "translate": dice.vector(0.15),
        "velocity": dice.vector(1),
        "material": material | {"thickness": dice.uniform(0.001, 0.02)},
        "pins": pins,
        **extras,
        **dice.some(0.2, self_collision=False),
    }


def collider(dice):
    shape = dice.choice(
        [
            {"plane": {"point": [0, -0.2, 0], "normal": [dice.uniform(-1, 1), 2, 0]}},
            {"sphere": {"center": dice.vector(0.3), "radius": 0.1}},
            {"capsule": {"a": dice.vector(0.3), "b": dice.vector(0.3), "radius": 0.05}},
            {"box": {"center": dice.vector(0.3), "size": [0.1, 0.2, 0.1]}},
            {"cylinder": {"center": dice.vector(0.3), "radius": 0.1, "height": 0.1}},
            {"mesh": "body.obj", "translate": dice.vector(0.2), **dice.some(0.5, cache="body.npy")},
        ]
    )
    return shape | dice.some(0.3, path=path(dice), friction=0, restitution=0.5)


def write_scene(seed):
    dice = Dice(seed)
    body = write_mesh(dice, "body.obj", 4, 4)
    np.save("body.npy", [body + np.array(dice.vector(0.01)) for _ in range(4)])
    cloths = [cloth(dice, number) for number in range(dice.randint(1, 3))]
    sides = [{"cloth": len(cloths) - 1, "vertices": [0, 1]}, {"cloth": 0, "vertices": [7, 8]}]
    spring = {"a": {"cloth": 0, "vertex": 4}, "b": {"point": dice.vector(0.3)}, "stiffness": 5}
    scene = {
        "frames": FRAMES,
        "seed": seed,
        "cloths": cloths,
        "colliders": dice.several(3, lambda: collider(dice)),
        "balls": dice.several(
            3, lambda: {"position": dice.vector(0.3), "velocity": dice.vector(2)}
        ),
        **dice.some(
            0.25,
            drag=2,
            preroll=0.05,
            air={"wind": dice.vector(4), "gusts": 1},
            solver={"sleep": True},
            seams=[{"a": sides[0], "b": sides[1], "end": 0.2}],
            springs=[spring | dice.some(0.5, break_force=0.1, rope=True)],
        ),
    }
    Path("a.yaml").write_text(json.dumps(scene))


@pytest.mark.parametrize("seed", SEEDS)
def test_it_stays_near_and_has_equal_bits_however_it_is_run(baize, seed):
    write_scene(seed)
    baize("run", "a.yaml", "--backend=cpu,threads=1", "--out=a.npy", "--hashes=a.log")
    assert np.abs(np.load("a.npy")).max() < 10
    other = ["run", "a.yaml", "--backend=cpu,threads=3,simd=portable", "--hashes=b.log"]
    baize(*other, "--frames", seed % FRAMES, "--checkpoint=a.ckpt")
    baize(*other, "--resume=a.ckpt")
    assert Path("a.log").read_text() == Path("b.log").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_it_has_equal_bits_on_opencl(baize, opencl, seed):
    write_scene(seed)
    baize("compare", "a.yaml")
