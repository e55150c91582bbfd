"""A few of the random scenes. mechanics.py runs 300."""

from pathlib import Path

import mechanics
import pytest

SLOW = [
    pytest.param(seed, marks=pytest.mark.slow) for seed in (3, 6, 7, 22, 25, 30, 46, 52, 58, 84, 92)
]


# Sheets that meet fast, seams that fold and that lie on each other, and balls on layers.
@pytest.mark.parametrize("seed", [4, *SLOW])
def test_a_random_scene_obeys_mechanics(baize, baize_path, seed):
    result = mechanics.try_seed(baize_path, seed, Path.cwd())
    assert result.holds(), result
    # docs/validation.md: 0.002% at worst. It is rounding, which chaos does not amplify.
    assert result.drift < 5e-5, result
