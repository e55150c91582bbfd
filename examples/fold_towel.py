"""Folds towels in baize/FoldTowel-v0 with a script that sees only the observations.

    python fold_towel.py [EPISODES]

Each gripper presses on the towel near a corner, and pinches up a ridge. The two carry that edge
over, pull until the halves match, and let go.
"""

import sys
from typing import Any

import baize  # noqa: F401 (registers the environments)
import gymnasium
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

TRAVEL, TURN = 0.04, 0.3  # m and rad in a step, for an action of 1
UP = np.array([0.0, 1.0, 0.0])
OPEN, AJAR, SHUT = -1.0, -0.65, 1.0


class Robots:
    """Runs one episode in each of the environments. Arrays are (environments, 2 grippers, 3)."""

    def __init__(self, envs: "gymnasium.vector.VectorEnv[Any, Any, Any]", seed: int) -> None:
        self.envs = envs
        self.seen, _ = envs.reset(seed=seed)
        self.succeeded = np.zeros(envs.num_envs, bool)

    def column(self, index: int) -> Floats:
        """The two ends of one of the towel's eight columns of points, on the table."""
        ends: Floats = self.seen["towel"].reshape(-1, 8, 8, 3)[:, [0, -1], index] * (1 - UP)
        return ends

    def shortfall(self, along: Floats) -> Floats:
        """(environments, 1, 1): how far the top half has yet to go to match the lower."""
        gaps = ((self.column(5) - self.column(2)) * along).sum(axis=-1, keepdims=True)
        mean: Floats = gaps.mean(axis=1, keepdims=True)
        return mean

    def go(self, place: Floats, fingers: float, steps: int = 1, turn: Floats = 0 * UP) -> None:
        for _ in range(steps):
            if self.succeeded.all():
                return
            now = self.seen["grippers"].reshape(-1, 2, 9)[..., :3]
            actions = np.empty((self.envs.num_envs, 2, 7))
            actions[..., :3] = (place - now) / TRAVEL
            actions[..., 3:6] = turn / steps / TURN
            actions[..., 6] = fingers
            actions[self.succeeded] = 0  # These have started another episode.
            flat = np.clip(actions, -1, 1).reshape(self.envs.num_envs, -1)
            self.seen, _, terminated, _, _ = self.envs.step(flat)
            self.succeeded |= terminated

    def fold(self) -> NDArray[np.bool_]:
        """Returns which episodes succeeded."""
        near, far = self.column(0), self.column(-1)
        side = np.linalg.norm(far - near, axis=-1, keepdims=True)
        along, inward = (far - near) / side, (near[:, ::-1] - near) / side
        start = near + 0.021 * along + 0.015 * inward
        end = far - 0.062 * along + 0.015 * inward + 0.02 * UP

        self.go(start + 0.02 * UP, AJAR, 8, turn=np.arctan2(-along[..., 2:], along[..., :1]) * UP)
        self.go(start, AJAR)
        self.go(start, SHUT, 3)
        for angle in np.linspace(0, np.pi, 13)[1:]:
            place = start + (1 - np.cos(angle)) / 2 * (end - start) + 0.07 * np.sin(angle) * UP
            # Leaning forward lets the ridge lead, so that it springs open when it is let go.
            self.go(place, SHUT, turn=np.cross(UP, along) * 0.07)
        # Take up the slack: pull until the fold has moved, and the top half is no longer short.
        enough = np.minimum(self.shortfall(along), 0) - 0.003
        for _ in range(3):
            short = self.shortfall(along)
            end = end + np.where(short > enough, 0.007 + 0.3 * np.maximum(short, 0), 0) * along
            self.go(end, SHUT)
        self.go(end, OPEN)
        self.go(end + 0.08 * (along + UP), OPEN, 14)
        return self.succeeded


if __name__ == "__main__":
    episodes = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    results = Robots(gymnasium.make_vec("baize/FoldTowel-v0", episodes), seed=2000).fold()
    print(f"{results.sum()} of {episodes} towels were folded")
