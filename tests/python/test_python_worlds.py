"""A world: its bits, its arrays, and control."""

import copy
import json
import pickle
import subprocess
from pathlib import Path

import baize
import numpy as np
import pytest
from python_scenes import TOWEL, stepped, towel

G = 9.81
MASS = 0.3 * 0.3 * 0.2


def floating(**changes):
    return towel(gravity=[0, 0, 0], colliders=[], cloths__0__material__density=0.2, **changes)


def test_a_world_gives_the_commands_bits_and_files(baize_path):
    Path("towel.yaml").write_text(json.dumps({**TOWEL, "preroll": 0.05}))
    run = [baize_path, "run", "towel.yaml", "--backend=cpu"]
    subprocess.run([*run, "--out=command.npy", "--hashes=log"], check=True)
    world = stepped(baize.Scene.load("towel.yaml"), 0)
    with baize.Writer("python.npy", world) as writer:
        for frame, expected in enumerate(np.load("command.npy")):
            assert world.positions.dtype == np.float32
            assert world.positions.tobytes() == expected.tobytes()
            assert f"\n{frame} {world.state_hash():016x}" in Path("log").read_text()
            writer.write()
            if frame == 3:
                world.snapshot().save("three.ckpt")
            world.step()
    assert Path("python.npy").read_bytes() == Path("command.npy").read_bytes()
    with pytest.raises(baize.StateError, match="closed"):
        writer.write()
    with pytest.raises(ValueError, match=r"towel\.yaml"):
        baize.Writer("towel.yaml", world)

    subprocess.run([*run, "--checkpoint=six.ckpt"], check=True)
    world.restore(baize.Snapshot.load("three.ckpt"))
    world.step(3)
    resumed = world.state_hash()
    world.restore(baize.Snapshot.load("six.ckpt"))
    assert (world.frame, world.time, world.state_hash()) == (6, 0.1, resumed)


def test_pickles_and_copies_go_on_with_the_same_bits():
    world = stepped(towel(), 2)
    world.move_pin(world.add_pin(0), [-0.15, 0.12, -0.15])
    restored = stepped(towel(), 0)
    restored.restore(pickle.loads(pickle.dumps(world.snapshot())))
    worlds = [world, restored, pickle.loads(pickle.dumps(world)), copy.deepcopy(world)]
    for each in worlds:
        each.step(3)
    assert {(each.frame, each.state_hash()) for each in worlds} == {(5, world.state_hash())}


def test_positions_and_velocities_can_be_set():
    world = stepped(floating(), 0)
    start = world.positions
    world.positions += [0, 1, 0]
    world.velocities = np.tile([0.6, 0, 0], (64, 1))
    world.step(10)
    assert world.positions - start == pytest.approx(np.tile([0.1, 1, 0], (64, 1)), abs=1e-5)


def test_a_write_that_would_not_reach_the_world_is_an_error():
    world = stepped(towel(), 0)
    before = world.state_hash()
    with pytest.raises(ValueError, match=r"positions\.copy\(\)"):
        world.positions[3] = 0
    with pytest.raises(ValueError, match="read-only"):
        world.positions[:, 1] += 1
    with pytest.raises(ValueError, match="read-only"):
        world.velocities[3][1] = 0
    with pytest.raises(ValueError, match="read-only"):
        np.copyto(world.positions, 0)
    with pytest.raises(ValueError, match="read-only"):
        world.collider_poses.positions[0] = 0
    centred = kept = world.positions
    centred -= centred.mean(axis=0)
    assert world.state_hash() == before and np.array_equal(kept, world.positions)
    for array in (centred, kept.copy(), kept + 1, pickle.loads(pickle.dumps(kept))):
        assert type(array) is np.ndarray and array.flags.writeable
    assert type(kept.max()) is np.float32


class OnlyDLPack:
    """An array of another library, which speaks the first version of the protocol."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_arrays_go_out_and_come_in_by_dlpack():
    world = stepped(floating(), 0)
    positions = world.positions
    assert np.shares_memory(np.from_dlpack(OnlyDLPack(positions)), positions)
    world.positions = OnlyDLPack(np.asfortranarray(positions + np.float32(1)))
    assert np.array_equal(world.positions, positions + np.float32(1))


@pytest.mark.parametrize("library", ["torch", "jax.numpy"])
def test_arrays_work_with(library):
    other = pytest.importorskip(library)
    world = stepped(floating(), 0)
    expected = world.positions + np.float32(1)
    moved = other.from_dlpack(world.positions) + 1
    world.positions = moved.requires_grad_() if library == "torch" else moved
    assert np.array_equal(world.positions, expected)
    world.push_vertices(moved[:, 0] > 1, other.ones(3) * 1e-4)
    assert world.velocities.max() > 0


def test_gravity_wind_and_pushes():
    world = stepped(floating(), 0)
    world.push_vertices(slice(None), [MASS, 0, 0])
    world.set_gravity([0, 0, 6])
    world.step(10)
    assert world.velocities.mean(axis=0) == pytest.approx([1, 0, 1], abs=0.01)
    world.reset(floating(air={}))
    world.set_wind([0, 1, 0])
    world.step(5)
    assert 0 < world.velocities[:, 1].mean() < 1


def test_a_pin_carries_the_weight_and_lets_go():
    scene = floating(drag=20, cloths__0__rotate=[90, 0, 0]).replace({"gravity": [0, -G, 0]})
    world = stepped(scene, 0, forces=True)
    pin = world.add_pin(world.positions[:, 1] > 0.25)
    assert world.pin_positions[pin] == pytest.approx([0, 0.26, 0], abs=1e-6)
    world.move_pin(pin, [0, 0.261, 0])
    assert world.settle(200)
    assert world.positions[:, 1].max() == pytest.approx(0.261)
    assert world.pin_forces[pin] == pytest.approx([0, -MASS * G, 0], abs=1e-3)
    assert 0 < world.measure_stretch()[0] < world.measure_stretch()[1] < 0.01
    world.release_pin(pin)
    assert not world.settle(20)
    assert world.positions[:, 1].max() < 0.2


def test_a_collider_lifts_cloth_and_feels_its_weight_and_moment():
    table = {"name": "table", "box": {"center": [0.1, 0.059, 0], "size": [1, 0.1, 1]}}
    world = stepped(
        floating().replace({"gravity": [0, -G, 0], "colliders": [table]}), 0, forces=True
    )
    for frame in range(1, 11):
        world.move_colliders("table", [0.1, 0.059 + 0.001 * frame, 0], [0, 0, 0, 1])
        world.step()
    assert world.collider_poses.positions == pytest.approx(np.array([[0.1, 0.069, 0]]))
    world.step(15)
    assert world.positions[:, 1] == pytest.approx(0.12, abs=2e-4)
    assert world.collider_forces[0] == pytest.approx([0, -MASS * G, 0], abs=2e-3)
    assert world.collider_torques[0] == pytest.approx([0, 0, 0.1 * MASS * G], abs=2e-4)
    assert len(world.find_crossings()) == 0
    world.place_colliders(["table"], [[0.1, 0.1, 0]])
    assert len(world.find_crossings()) == len(world.scene.triangles)


def test_a_deformable_collider_lifts_cloth():
    corners = np.array([[-1, 0.1, -1], [-1, 0.1, 1], [1, 0.1, 1], [1, 0.1, -1]])
    body = {"mesh": baize.Mesh(corners, [[0, 1, 2, 3]]), "deformable": True}
    world = stepped(towel(colliders=[body]), 0)
    lift = np.array([0, 0.002, 0])
    world.place_collider_vertices(0, corners + lift)
    for frame in range(2, 21):
        world.move_collider_vertices(0, corners + frame * lift)
        world.step()
    assert world.positions[:, 1] == pytest.approx(0.141, abs=2e-3)


def test_torn_cloth_gains_vertices():
    world = stepped(floating(cloths__0__material__tear=0.1), 0)
    world.add_pin(slice(0, 8))
    world.set_path({"hermite": {"end": 0.2, "x1": [0, 0, 0.2]}}, pin=world.add_pin(slice(56, 64)))
    with pytest.warns(baize.SimulationWarning, match="tore"):
        world.step(12)
    torn = world.torn_mesh("towel")
    assert len(torn.vertices) > 64 and torn.faces.shape == world.scene.triangles.shape
    assert torn.vertices[:64] == pytest.approx(world.positions, abs=1e-6)


def test_a_scene_may_have_no_cloth():
    batch = baize.Batch([baize.Scene.from_dict({"balls": [{}]})] * 2, "cpu")
    batch.positions = np.empty((0, 3))
    batch.step(6)
    assert batch.positions.shape == batch.collider_poses.positions.shape == (2, 0, 3)
    assert batch.ball_poses.velocities[:, 0, 1] == pytest.approx(-G / 10, rel=1e-3)


def test_balls_and_paths():
    world = stepped(floating(balls=[{"name": "cue", "position": [5, 0, 0], "mass": 2}]), 0)
    world.place_ball("cue", [3, 0, 0])
    world.push_ball("cue", [0, 0, 12])
    world.set_path({"hermite": {"end": 0.1, "x1": [0, 0.02, 0]}}, pin=world.add_pin(slice(None)))
    world.step(10)
    assert world.ball_poses.positions == pytest.approx(np.array([[3, 0, 1]]))
    assert world.ball_poses.velocities == pytest.approx(np.array([[0, 0, 6]]))
    assert world.positions[:, 1] == pytest.approx(0.13)
    with pytest.raises(ValueError, match=r"'ned' in path\.hermite"):
        world.set_path({"hermite": {"ned": 1}}, ball=0)
