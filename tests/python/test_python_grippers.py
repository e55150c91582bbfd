"""Grippers from Python. tests/unit/grippers has their physics."""

import baize
import numpy as np
import pytest

SHEET = {"grid": {"size": [0.1, 0.1], "particles": [9, 9]}, "rotate": [0, 0, 90]}
SCENE = {
    "gravity": [0, 0, 0],
    "cloths": [{**SHEET, "material": {"density": 0.3, "friction": 0.5}}],
    "grippers": [
        {"name": "hand", "position": [0, 0.03, 0], "max_opening": 0.01, "friction": 0.5},
        {"position": [1, 0, 0]},
    ],
}


def hang(simulation, force):
    simulation.gripper("hand").close(force)
    simulation.step(6)
    simulation.set_gravity([0, -9.81, 0])
    simulation.step(20)


def test_members_hold_or_drop_by_their_own_force_with_the_bits_of_a_lone_world(backend):
    scene = baize.Scene.from_dict(SCENE)
    batch = baize.Batch([scene] * 3, backend)
    needed = 0.003 * 9.81 / (2 * 0.5)
    hang(batch, needed * np.array([0.8, 1.5, 100]))
    assert batch.gripper("hand").is_holding.tolist() == [False, True, True]
    assert batch.gripper([0, 1]).opening == pytest.approx(
        np.array([[0, 0.05], [0.002, 0.05], [0.002, 0.05]]), abs=1e-4
    )
    alone = baize.World(scene, "cpu")
    hang(alone, needed * 1.5)
    assert np.array_equal(alone.positions, batch.positions[1])

    batch.reset([1])
    assert batch.gripper().is_holding.tolist() == [False, False, True]
    batch[1].gripper().close(needed * 1.5)
    batch.step(6)
    batch[1].set_gravity([0, -9.81, 0])
    batch.step(20)
    assert np.array_equal(alone.positions, batch.positions[1])


def test_it_moves_turns_and_opens():
    world = baize.World(baize.Scene.from_dict(SCENE))
    hands = world.gripper([0, 1])
    hands.close()
    world.step(20)
    assert world.gripper().is_holding
    assert world.gripper().force == 10
    quarter_turn = [0, 0.5**0.5, 0, 0.5**0.5]
    world.gripper(1).move([1, 2, 3], quarter_turn)
    hands.open()
    world.step(20)
    assert hands.position == pytest.approx(np.array([[0, 0.03, 0], [1, 2, 3]]), abs=1e-6)
    assert hands.orientation[1] == pytest.approx(quarter_turn, abs=1e-6)
    assert hands.opening == pytest.approx([0.01, 0.05], abs=1e-6)
    assert world.collider_poses.positions[3] == pytest.approx([1, 2.03, 2.969], abs=1e-6)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("world.gripper('foot')", "no gripper is named 'foot'"),
        ("world.gripper().move([0, 0])", "position must have shape"),
        ("world.gripper().move(orientation=[0, 0, 0, 0])", "orientation"),
        ("world.gripper().command(0.02)", "opening"),
        ("world.gripper().close(-1)", "force"),
        ("world.gripper([0, 1]).close([1, 2, 3])", "force must have shape"),
        ("world.move_colliders('hand.left', [0, 0, 0])", "finger"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(baize.ArgumentError, match=words):
        eval(call, {"world": baize.World(baize.Scene.from_dict(SCENE))})
