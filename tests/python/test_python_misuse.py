"""Bad arguments give errors that name them, and change nothing."""

import baize
import numpy as np
import pytest
from python_scenes import stepped, towel

TRIANGLE = np.eye(3)
MISTAKES = {
    "baize.Scene()": (TypeError, "Scene.load"),
    "baize.Scene.load(3)": (TypeError, "path"),
    "baize.Scene.load('a\\0')": (ValueError, "path"),
    "baize.Scene.from_dict([])": (TypeError, "keys"),
    "scene.replace({'fps': object()})": (TypeError, "fps"),
    "scene.replace({3: 1})": (TypeError, "changes"),
    "scene.replace({'colliders.0.cache': TRIANGLE})": (ValueError, "colliders.0.cache"),
    "scene.cloth_slice('towl')": (ValueError, "cloth.*'towel'"),
    "scene.collider_mesh('floor')": (ValueError, "collider"),
    "baize.Mesh(np.zeros((3, 2)), [[0, 1, 2]])": (ValueError, "vertices"),
    "baize.Mesh(TRIANGLE, [0, 1, 2])": (ValueError, "faces"),
    "baize.Mesh(TRIANGLE, [[0, 1]])": (ValueError, "faces"),
    "baize.Mesh(TRIANGLE, [[0, 1, 3]])": (ValueError, "faces"),
    "baize.Mesh(TRIANGLE, [[0, 1, -1]])": (ValueError, "faces"),
    "baize.Mesh(TRIANGLE, TRIANGLE)": (TypeError, "faces"),
    "baize.Mesh(TRIANGLE, [[0, 1, 2]], uvs=TRIANGLE)": (ValueError, "uvs"),
    "baize.Mesh(TRIANGLE, [[0, 1, 2]], groups={'a': [3]})": (ValueError, "groups"),
    "baize.World('towel.yaml')": (TypeError, "scene"),
    "baize.World(scene, 'cuda')": (ValueError, "backend.*'opencl'"),
    "baize.World(scene, threads=0)": (ValueError, "threads"),
    "baize.World(scene, 'cpu', threads=10**6)": (ValueError, "threads"),
    "baize.World(scene, device=1.5)": (TypeError, "device"),
    "baize.World(scene, forces='yes')": (TypeError, "forces"),
    "baize.Batch(scene)": (TypeError, "scenes"),
    "baize.Batch([])": (ValueError, "scenes"),
    "baize.Batch([scene, None])": (TypeError, r"scenes\[1\]"),
    "scene.gravity = [0, 0, 0]": (AttributeError, "replace"),
    "world.position = 0": (AttributeError, "position"),
    "batch.gravity = 0": (AttributeError, "gravity"),
    "world.torn_mesh(0)": (ValueError, "cloth 0 cannot tear"),
    "world.step(-1)": (ValueError, "frames"),
    "world.step(0.5)": (TypeError, "frames"),
    "world.positions = None": (TypeError, "positions"),
    "world.positions = 'high'": (TypeError, "positions"),
    "world.positions = [[1, 2, 3], [4]]": (ValueError, "positions"),
    "world.positions = world.positions.T": (ValueError, r"positions.*\(64, 3\), not \(3, 64\)"),
    "world.positions = world.positions * 1j": (TypeError, "positions"),
    "world.velocities = np.full((64, 3), np.nan)": (ValueError, r"velocities\[0, 0\] is nan"),
    "world.velocities = np.full((64, 3), 1e300)": (ValueError, "velocities"),
    "world.move_colliders('bal', [0, 0, 0])": (ValueError, "colliders.*'ball'"),
    "world.move_colliders(2, [0, 0, 0])": (ValueError, "colliders"),
    "world.move_colliders(None, [0, 0, 0])": (TypeError, "colliders"),
    "world.move_colliders([0, 1], [0, 0, 0])": (ValueError, "positions"),
    "world.move_colliders(0, orientations=[0, 0, 0, 0])": (ValueError, "orientation"),
    "world.move_collider_vertices(0, TRIANGLE)": (ValueError, "deformable"),
    "world.collider_forces": (ValueError, "forces=True"),
    "world.add_pin([])": (ValueError, "vertices"),
    "world.add_pin([64])": (ValueError, "vertices"),
    "world.add_pin([0.5])": (TypeError, "vertices"),
    "world.add_pin(0, stiffness=-1)": (ValueError, "stiffness"),
    "world.add_pin(0, damping=float('inf'))": (ValueError, "damping is inf"),
    "world.move_pin(0, [0, 0, 0])": (ValueError, "pin"),
    "world.set_path(None)": (TypeError, "pin, collider and ball"),
    "world.set_gravity(-9.81)": (ValueError, "gravity"),
    "world.set_wind([1, 0, 0])": (ValueError, "wind.*air"),
    "world.push_ball(0, [1, 0, 0])": (ValueError, "ball"),
    "world.move_colliders(b'ball', [0, 0, 0])": (TypeError, "colliders"),
    "baize.World(scene.replace({'grippers': [{}]}), 'cpu').gripper().target = 0": (
        AttributeError,
        "target",
    ),
    "baize.Snapshot(None)": (TypeError, "checkpoints"),
    "baize.Mesh(TRIANGLE, [np.array(0)])": (ValueError, "faces"),
    "world.restore(b'')": (TypeError, "snapshot"),
    "world.restore(baize.Snapshot([b'baize']))": (ValueError, "snapshot"),
    "world.restore(batch.snapshot())": (ValueError, "snapshot has 2"),
    "world.restore(stepped(towel(fps=30), 0).snapshot())": (ValueError, "snapshot"),
    "batch.snapshot().save('a')": (ValueError, "one member"),
    "batch[2]": (IndexError, "member"),
    "batch['a']": (TypeError, "member"),
    "batch.render(None, 'depth')[2]": (IndexError, "member"),
    "batch.render(None, np.array(1))": (TypeError, "outputs"),
    "batch.reset(slice(0.5))": (TypeError, "members"),
    "batch.reset(slice(0, 2, 0))": (ValueError, "members"),
    "batch.reset(0, np.array(1))": (TypeError, "scenes"),
    "batch.reset([2])": (ValueError, "members"),
    "batch.reset([2**70])": (TypeError, "members"),
    "batch.reset([1, -1])": (ValueError, "members"),
    "batch.reset([True])": (ValueError, "members"),
    "batch.reset(0, [scene, scene])": (ValueError, "scenes"),
    "batch.positions = np.zeros((3, 64, 3))": (ValueError, r"\(2, 64, 3\) or \(64, 3\)"),
    "baize.Writer('a.npy', batch)": (TypeError, "world"),
    "baize.Writer('a.npy', world, every=0)": (ValueError, "every"),
}


@pytest.fixture(scope="module")
def objects():
    scene = towel()
    return {"scene": scene, "world": stepped(scene, 1), "batch": baize.Batch([scene] * 2, "cpu")}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(objects, mistake):
    def state():
        return objects["world"].state_hash(), objects["batch"].positions.tobytes()

    before = state()
    kind, words = MISTAKES[mistake]
    with pytest.raises(kind, match=words):
        exec(mistake, globals(), dict(objects))
    assert state() == before


def test_nothing_works_after_close():
    with baize.Batch([towel()], "cpu", forces=True) as batch:
        member, snapshot = batch[0], batch.snapshot()
    batch.close()
    uses = """batch.step() batch.reset() batch.snapshot() batch.restore(snapshot) batch.frames
        batch.positions batch.collider_forces batch.ball_poses batch.info batch.has_settled()
        member.velocities member.frame member.add_pin(0) member.pin_forces
        member.find_crossings()"""
    for use in uses.split():
        with pytest.raises(baize.StateError, match="closed"):
            eval(use, {"batch": batch, "member": member, "snapshot": snapshot})
