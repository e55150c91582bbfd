"""Batches and their members."""

import baize
import numpy as np
import pytest
from python_scenes import stepped, towel


def plain(particles=5, **changes):
    """Springs without self-collision, so that OpenCL has little to compile."""
    cloth = {
        "grid": {"size": [0.3, 0.3], "particles": [particles, particles]},
        "translate": [0, 0.11, 0],
        "material": {"springs": {}},
        "self_collision": False,
    }
    return towel(cloths__0=cloth, **changes)


def test_a_reset_member_repeats_its_run_and_changes_no_other(backend):
    scenes = [plain(cloths__0__material__density=density) for density in (0.1, 0.2, 0.3)]
    batch = baize.Batch(scenes, backend)
    batch.step(4)
    early, saved = batch.positions, batch.snapshot()
    batch.reset(np.array([False, True, False]))
    assert batch.frames.tolist() == [4, 0, 4]
    batch.step(4)
    assert batch.positions.shape == (3, 25, 3) and batch.info.backend == backend
    assert batch.positions[1].tobytes() == early[1].tobytes()
    for member in batch:
        assert member.positions.tobytes() == stepped(member.scene, member.frame).positions.tobytes()
    batch.restore(saved[[2, 0]], [-1, 0])
    assert batch.positions.tobytes() == early.tobytes()


def test_a_member_is_controlled_as_its_own_world_would_be(backend):
    extras = {"balls": [{"position": [1, 0, 0]}], "cloths__0__pins": [{"vertices": [0]}]}
    batch = baize.Batch([plain(4, **extras), plain(5, **extras)], backend, forces=True)
    alone = stepped(batch.scenes[1], 0, forces=True)
    for world in (batch[1], alone):
        assert world.add_pin([4]) == 1
        world.move_pin(1, [0.15, 0.112, -0.15])
        world.release_pin(0)
        world.push_vertices([12], [0, -1e-3, 0])
        world.push_ball(0, [0.1, 0, 0])
        world.set_gravity([0, -20, 0])
        world.move_colliders("ball", [0, 0.01, 0])
        world.velocities = world.velocities * 2
    batch.step(3)
    alone.step(3)
    for name in "positions velocities pin_positions pin_forces collider_forces".split():
        assert np.array_equal(getattr(batch[1], name), getattr(alone, name)), name
    assert np.array_equal(batch.collider_torques[1], alone.collider_torques)
    assert np.array_equal(batch.ball_poses.positions[1], alone.ball_poses.positions)
    assert np.array_equal(batch[0].positions, stepped(batch.scenes[0], 3).positions)


def test_arguments_have_a_row_for_each_member_or_one_for_all(backend):
    batch = baize.Batch([plain()] * 2, backend)
    batch.place_colliders("ball", [[0, -0.05, 0], [0, 0.1, 0]])
    batch.place_colliders(["floor"], [[0, -1, 0]])
    assert batch.collider_poses.positions[:, :, 1] == pytest.approx(
        np.array([[-0.05, -1], [0.1, -1]])
    )
    assert (batch.count_crossings() > 0).tolist() == [False, True]
    start = batch.positions
    batch.positions = start[0] + np.float32(1)
    batch.set_gravity([[0, 0, 0], [0, 0, 6]])
    batch.step(10)
    assert batch.positions[0] == pytest.approx(start[0] + 1)
    assert batch.velocities[1, :, 2] == pytest.approx(1, abs=0.01)


def test_values_that_one_member_refuses_change_none(backend):
    batch = baize.Batch([plain()] * 2, backend)
    start = batch.positions
    with pytest.raises(ValueError, match="positions"):
        batch.positions = [start[0] + 1, start[1] * 100]
    assert np.array_equal(batch.positions, start)


def test_members_of_different_sizes_are_packed(backend):
    batch = baize.Batch([plain()] * 3, backend)
    batch.reset([2, 0], [plain(3), plain(4)])
    with pytest.raises(ValueError, match=r"9 to 25.*packed_positions"):
        _ = batch.positions
    assert batch.offsets.tolist() == [0, 16, 41, 50]
    batch.packed_positions += np.float32(1)
    assert np.array_equal(batch.packed_positions[41:], stepped(plain(3), 0).positions + 1)
    assert np.array_equal(batch.packed_velocities[16:41], batch[1].velocities)


def test_new_scenes_run_their_preroll():
    batch = baize.Batch([towel()] * 2, "cpu")
    for members, seconds in [(1, 0.05), (None, 0.1)]:
        batch.reset(members, towel(preroll=seconds))
        assert np.array_equal(batch[1].positions, stepped(towel(preroll=seconds), 0).positions)


def test_a_member_that_flies_apart_is_named_and_can_be_reset():
    jump = {"mode": "absolute", "keys": [{"time": 0, "position": [90, 0, 0]}]}
    wild = towel(cloths__0__pins=[{"vertices": [0], "begin": 0.005, "path": jump}])
    batch = baize.Batch([towel(), wild, towel()], "cpu")
    with pytest.raises(baize.NotFiniteError, match="member 1") as caught:
        batch.step(5)
    assert caught.value.members == [1]
    batch.reset(caught.value.members, towel())
    batch.step()
    assert batch.frames.tolist() == [2, 1, 2]
