"""The towel tasks as a Gymnasium `Env`, and as a `VectorEnv` that steps one `baize.Batch`."""

from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from baize import _arguments as check
from baize.batch import Batch
from baize.errors import ArgumentError
from baize.gym.episodes import Arrays, Episodes
from baize.member import Member

METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}


def _checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ArgumentError(f"render_mode is {render_mode!r}, and must be None or 'rgb_array'")
    return render_mode


class TowelEnv(gymnasium.Env[Arrays, NDArray[np.float32]]):
    """One towel. The other keyword arguments are those of `Episodes`."""

    metadata = METADATA

    def __init__(self, task: str, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = _checked_mode(render_mode)
        self._episodes = Episodes(1, task, **options)
        self.action_space = self._episodes.action_space
        self.observation_space = self._episodes.observation_space

    @property
    def world(self) -> Member:
        """The simulation, for whatever the observation leaves out."""
        return self._episodes.batch[0]

    def _observe(self) -> tuple[Arrays, dict[str, Any]]:
        seen, infos = self._episodes.observe()
        return {k: v[0] for k, v in seen.items()}, {k: v[0].item() for k, v in infos.items()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset([0], [self.np_random])
        return self._observe()

    def step(self, action: NDArray[np.float32]) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        self._episodes.step(check.floats("action", action, self._episodes.action_space.shape))
        seen, info = self._observe()
        return seen, info["score"] - 1, info["is_success"], False, info

    def render(self) -> Any:
        return self._episodes.render()[0] if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()


class TowelVectorEnv(VectorEnv[Arrays, NDArray[np.float32], NDArray[Any]]):
    """With the seed s, towel i has the episodes of a `TowelEnv` with the seed s + i."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        max_episode_steps: int | None = 100,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = check.integer("num_envs", num_envs, 1)
        self.render_mode = _checked_mode(render_mode)
        self._limit = np.inf
        if max_episode_steps not in (None, -1):
            self._limit = check.integer("max_episode_steps", max_episode_steps, 1)
        self._episodes = Episodes(self.num_envs, task, **options)
        self.single_action_space = self._episodes.action_space
        self.single_observation_space = self._episodes.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(self.num_envs)]
        self._steps = np.zeros(self.num_envs, int)
        self._has_ended = np.zeros(self.num_envs, bool)

    @property
    def batch(self) -> Batch:
        """The simulation, for whatever the observations leave out."""
        return self._episodes.batch

    def _restart(self, members: Sequence[int]) -> None:
        self._episodes.reset(members, [self._randoms[member] for member in members])
        self._steps[members] = 0
        self._has_ended[members] = False

    def _observe(self) -> tuple[Arrays, dict[str, Any]]:
        seen, infos = self._episodes.observe()
        return seen, infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Arrays, dict[str, Any]]:
        """`options` may have a "reset_mask", to restart only some."""
        count = self.num_envs
        members = check.indices("reset_mask", (options or {}).get("reset_mask", slice(None)), count)
        seeds: Sequence[int | None] = [None] * count
        if isinstance(seed, Iterable):
            seeds = list(seed)
        elif seed is not None:
            first = check.integer("seed", seed, 0, 2**128)
            super().reset(seed=first)
            seeds = range(first, first + count)
        if len(seeds) != count:
            raise ArgumentError(f"seed has {len(seeds)} items, for {count} environments")
        for member in members:
            if (own := seeds[member]) is not None:
                self._randoms[member] = seeding.np_random(check.integer("seed", own, 0, 2**128))[0]
        self._restart(members.tolist())
        return self._observe()

    def step(
        self, actions: NDArray[np.float32]
    ) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """An episode that ended in the last step ignores its action, and restarts."""
        shape = self.num_envs, *self._episodes.action_space.shape
        actions = check.floats("actions", actions, shape)
        is_running = ~self._has_ended
        if is_running.any():
            self._episodes.step(actions)
            self._steps += 1
        if not is_running.all():
            self._restart(np.flatnonzero(~is_running).tolist())
        seen, infos = self._observe()
        terminated, truncated = infos["is_success"] & is_running, self._steps >= self._limit
        self._has_ended = terminated | truncated
        return seen, np.where(is_running, infos["score"] - 1, 0), terminated, truncated, infos

    def render(self) -> Any:
        return tuple(self._episodes.render()) if self.render_mode else None

    def close_extras(self, **options: Any) -> None:
        self._episodes.close()
