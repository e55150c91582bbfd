"""The Gymnasium environments, and the scripted policy of examples/fold_towel.py."""

import runpy
import warnings
from pathlib import Path

import baize
import gymnasium
import numpy as np
import pytest
from baize.gym.tasks import SIDE, TASKS
from gymnasium.utils.env_checker import check_env, data_equivalence

FOLD, FLATTEN = "baize/FoldTowel-v0", "baize/FlattenTowel-v0"
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "fold_towel.py"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (FOLD, {}),
        (FOLD, {"observation": "depth", "particles": 16}),
        (FOLD, {"observation": "color", "particles": 16, "render_mode": "rgb_array"}),
        pytest.param(FLATTEN, {}, marks=pytest.mark.slow),
    ],
)
def test_check_env_passes_without_a_warning(name, options):
    with gymnasium.make(name, threads=1, **options) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


@pytest.mark.parametrize("name", [FOLD, FLATTEN])
def test_the_vector_environment_is_the_single_ones_side_by_side(name):
    options = {"max_episode_steps": 2, "particles": 16, "threads": 1}
    native = gymnasium.make_vec(name, 2, **options)
    assert not isinstance(native.unwrapped, gymnasium.vector.SyncVectorEnv)
    singles = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(name, **options)] * 2)
    first = native.reset(seed=5)
    assert data_equivalence(first, singles.reset(seed=5), exact=True)
    assert len(set(first[1]["bend"])) == 2
    native.action_space.seed(0)
    for step in range(6):
        if step == 1:
            got, expected = (
                envs.reset(options={"reset_mask": np.array([False, True])})[0]
                for envs in (native, singles)
            )
            assert data_equivalence(got, expected, exact=True)
        actions = native.action_space.sample()
        assert data_equivalence(native.step(actions), singles.step(actions), exact=True)


def test_scores_of_flat_folded_and_rolled_towels():
    z, x = np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, 32)] * 2, indexing="ij")
    turn = np.array([[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]])
    shapes = [(x, z), (abs(x), z), (x, abs(z)), (abs(x) / 5, z)]
    towels = np.array([np.stack([u, 0 * u, v], axis=-1) @ turn for u, v in shapes])
    assert TASKS["flatten"].score(towels) == pytest.approx([1, 0.5, 0.5, 0.1], abs=0.04)
    assert TASKS["fold"].score(towels)[:3] == pytest.approx([0, 1, 1], abs=0.01)
    assert TASKS["fold"].score(towels)[3] < TASKS["fold"].goal / 2


def test_flattening_never_starts_nearly_done():
    envs = gymnasium.make_vec(FLATTEN, 6, particles=16, threads=1)
    assert envs.reset(seed=0)[1]["score"].max() <= 0.7


def test_grippers_keep_apart_upright_and_above_the_table():
    env = gymnasium.make(FOLD, particles=16, threads=1)
    env.reset(seed=0)
    action = np.array([[-1, -1, 1, 1, 0, 0, -1], [-1, -1, -1, 0, 0, 0, -1]], np.float32)
    for _ in range(6):
        hands = env.step(action.ravel())[0]["grippers"].reshape(2, 9)
    assert 0.05 < hands[1, 2] - hands[0, 2] < 0.13
    assert np.degrees(2 * np.arcsin(hands[0, 3])) < 54
    assert hands[:, 1].min() >= 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"observation": "pixels"}, "observation"),
        ({"fabric": {"bend": (2, 1)}}, "bend"),
        ({"fabric": {"colour": 1}}, "colour"),
        ({"particles": 2}, "particles"),
        ({"backend": "cuda"}, "backend"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(baize.ArgumentError, match=words):
        gymnasium.make(FOLD, **options)


@pytest.mark.slow
def test_the_script_folds_towels_and_lets_go():
    envs = gymnasium.make_vec(FOLD, 1, threads=1)
    for seed in range(3):
        robots = runpy.run_path(EXAMPLE)["Robots"](envs, seed)
        assert robots.fold().all()
        # Whatever the score says: the corners meet in pairs, and it lies low.
        towel = envs.unwrapped.batch.positions.reshape(32, 32, 3)
        assert np.linalg.norm(towel[[0, -1], 0] - towel[[0, -1], -1], axis=-1).max() < 0.045
        assert towel[..., 1].max() < 0.04
        assert not envs.unwrapped.batch.gripper([0, 1]).is_holding.any()
        assert envs.unwrapped.batch.count_crossings().tolist() == [0]
