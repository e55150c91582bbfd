"""A batch of episodes of one task: what the single and the vector environment share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from baize import _arguments as check
from baize._core import Options
from baize.batch import Batch
from baize.camera import Camera
from baize.errors import ArgumentError, StateError
from baize.gym import quaternions
from baize.gym.tasks import FABRIC_RANGES, FINGER, HOME, MAX_OPENING, SIDE, TASKS, Floats
from baize.scene import Scene
from baize.world import Backend

Arrays = dict[str, NDArray[Any]]

FRAMES = 6  # in a step, at 60 a second
MAX_TRAVEL = 0.04  # m in a step, along each axis
MAX_TURN = 0.3  # rad in a step, about each axis
REACH = 0.5  # m: grippers stay this near to the origin, along each axis
MIN_UPRIGHT = 0.6  # The cosine of the greatest tilt. Within 60 degrees, fingers yield to the table.
MIN_DISTANCE = 0.1  # m: any nearer, and the grippers could crush cloth between them
BOUND = 2.0  # m: observed positions are clipped to this
MAX_START = 0.7  # A start with a higher score is drawn again, up to this many times:
MAX_DRAWS = 10
KEYPOINTS = 8  # along each side
OBSERVATIONS = ("state", "depth", "color")
HANDS = list(range(len(HOME)))


class Episodes:
    """The keyword arguments are those of `gymnasium.make` and `make_vec`.

    Args:
        task: "fold" or "flatten".
        observation: "state" gives points of the towel. "depth" and "color" give a picture.
        camera: For those. None looks down from 0.8 m, with 64 x 64 pixels.
        particles: Along each side of the towel.
        fabric: Replaces ranges of FABRIC_RANGES, each by (low, high) or by one number.
        backend, device, threads: As for `baize.Batch`.
    """

    def __init__(
        self,
        count: int,
        task: str,
        *,
        observation: str = "state",
        camera: Camera | None = None,
        particles: int = 32,
        fabric: Mapping[str, Any] | None = None,
        backend: Backend = "auto",
        device: int | str | None = None,
        threads: int | None = None,
    ) -> None:
        for name, value, known in [
            ("task", task, TASKS),
            ("observation", observation, OBSERVATIONS),
        ]:
            if value not in known:
                raise ArgumentError(f"{name} is {value!r}, and must be one of {tuple(known)}")
        self._task, self._observation = TASKS[task], observation
        self._particles = check.integer("particles", particles, 16, 1024)
        self._ranges = _fabric_ranges(fabric or {})
        if camera is None:
            camera = Camera(width=64, height=64, position=(0, 0.8, 0), target=(0, 0, 0), fov=45)
        self._camera = check.instance("camera", camera, Camera)
        Options.checked(backend, device, threads, forces=False, progress=False)
        self._options: dict[str, Any] = {"backend": backend, "device": device, "threads": threads}
        self._batch: Batch | None = None
        self._fabrics = {key: np.zeros(count) for key in self._ranges}
        # Where the grippers have been sent, which the fingers stop short of on the table.
        self._goals: tuple[Floats, Floats] = np.zeros((count, 2, 3)), np.zeros((count, 2, 4))
        self.action_space = spaces.Box(-1, 1, (7 * len(HANDS),), np.float32)
        self.observation_space = self._observation_space()

    def _observation_space(self) -> spaces.Space[Any]:
        size = self._camera.height, self._camera.width
        seen: dict[str, tuple[str, spaces.Box]] = {
            "state": ("towel", spaces.Box(-BOUND, BOUND, (KEYPOINTS**2 * 3,), np.float32)),
            "depth": ("depth", spaces.Box(0, BOUND, size, np.float32)),
            "color": ("color", spaces.Box(0, 255, (*size, 3), np.uint8)),
        }
        name, space = seen[self._observation]
        return spaces.Dict(
            {"grippers": spaces.Box(-1, 1, (9 * len(HANDS),), np.float32), name: space}
        )

    @property
    def batch(self) -> Batch:
        if self._batch is None:
            raise StateError("call reset() first")
        return self._batch

    def reset(self, members: Sequence[int], randoms: Sequence[np.random.Generator]) -> None:
        """Starts episodes, each drawn from its own generator. The first call must be for all."""
        pending = dict(zip(members, randoms, strict=True))
        for _ in range(MAX_DRAWS):
            scenes = [self._draw(member, random) for member, random in pending.items()]
            if self._batch is None and len(scenes) == len(self._goals[0]):
                self._batch = Batch(scenes, progress=False, **self._options)
            else:
                self.batch.reset(np.array(list(pending), int), scenes)
            scores = self._task.score(self._towels())
            pending = {member: pending[member] for member in pending if scores[member] > MAX_START}
            if not pending:
                break
        self._goals[0][members], self._goals[1][members] = HOME, (0, 0, 0, 1)

    def _draw(self, member: int, random: np.random.Generator) -> Scene:
        fabric = {
            # Rounded, since machines differ in the last bit of a power.
            key: float(f"{low * (high / low) ** random.uniform():.4g}")
            for key, (low, high) in self._ranges.items()
        }
        for key, value in fabric.items():
            self._fabrics[key][member] = value
        return self._task.scene(random, fabric, self._particles)

    def _towels(self) -> Floats:
        return np.asarray(self.batch.positions).reshape(-1, self._particles, self._particles, 3)

    def step(self, actions: Floats) -> None:
        """`actions` is (members, 14)."""
        hands = self.batch.gripper(HANDS)
        actions = np.clip(actions, -1, 1).reshape(len(self.batch), len(HANDS), 7)
        hands.command(np.maximum(-actions[..., 6], 0) * MAX_OPENING)
        turn = quaternions.from_rotation_vector(actions[..., 3:6] * (MAX_TURN / FRAMES))
        for _ in range(FRAMES):
            self._goals = _limited(
                self._goals,
                self._goals[0] + actions[..., :3] * (MAX_TRAVEL / FRAMES),
                quaternions.product(turn, self._goals[1]),
            )
            hands.move(*self._goals)
            self.batch.step()

    def observe(self) -> tuple[Arrays, Arrays]:
        """The observations and the infos."""
        batch, n = self.batch, self._particles
        count, hands = len(batch), batch.gripper(HANDS)
        towels = self._towels()
        is_holding = hands.is_holding
        opening = np.minimum(hands.opening / MAX_OPENING, 1)
        parts = [hands.position, hands.orientation, np.stack([opening, is_holding], axis=-1)]
        seen = {"grippers": np.concatenate(parts, axis=-1).reshape(count, -1).astype(np.float32)}
        if self._observation == "state":
            picked = np.linspace(0, n - 1, KEYPOINTS).round().astype(int)
            seen["towel"] = np.clip(towels[:, picked][:, :, picked], -BOUND, BOUND).reshape(
                count, -1
            )
        elif self._observation == "depth":
            seen["depth"] = np.minimum(batch.render(self._camera, "depth").depth, BOUND)
        else:
            seen["color"] = np.array(batch.render(self._camera, "color").color)

        score = self._task.score(towels).astype(np.float64)
        speed = np.linalg.norm(batch.velocities, axis=-1).mean(axis=1)
        is_laid_down = (towels[..., 1].max(axis=(1, 2)) < SIDE / 8) & (speed < 0.02)
        is_success = (score >= self._task.goal) & is_laid_down & (opening > 0.99).all(axis=1)
        fabrics = {key: values.copy() for key, values in self._fabrics.items()}
        return seen, {"score": score, "is_success": is_success, **fabrics}

    def render(self) -> NDArray[np.uint8]:
        camera = Camera(
            width=480, height=360, position=(0.1, 0.55, 0.7), target=(0, 0.03, 0), fov=35
        )
        return np.array(self.batch.render(camera, "color").color)

    def close(self) -> None:
        if self._batch is not None:
            self._batch.close()
        self._batch = None


def _limited(now: tuple[Floats, Floats], position: Floats, turned: Floats) -> tuple[Floats, Floats]:
    """The poses that grippers take in place of those that they are sent to."""
    is_steep = quaternions.up_in_own_axes(turned)[..., 1:2] >= MIN_UPRIGHT
    orientation = np.where(is_steep, turned, now[1])
    # Low enough for the higher finger of a tilted gripper to reach the table.
    lowest = -np.abs(quaternions.up_in_own_axes(orientation)[..., 0]) * MAX_OPENING
    position = np.clip(position, -REACH, REACH)
    position[..., 1] = np.maximum(position[..., 1], lowest)
    is_blocked = _distance(position, orientation) < np.minimum(MIN_DISTANCE, _distance(*now))
    return np.where(is_blocked, now[0], position), np.where(is_blocked, now[1], orientation)


def _distance(position: Floats, orientation: Floats) -> Floats:
    """(members, 1, 1): between the middles of the two grippers."""
    up = quaternions.up_in_own_axes(orientation * (-1, -1, -1, 1))
    between = np.diff(position + up * FINGER[1] / 2, axis=1)
    distance: Floats = np.sqrt((between * between).sum(axis=-1, keepdims=True))
    return distance


def _fabric_ranges(given: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    if not isinstance(given, Mapping):
        raise check.wrong_type("fabric", "a dict", given)
    ranges = dict(FABRIC_RANGES)
    for key, value in given.items():
        name = f"fabric[{key!r}]"
        if key not in ranges:
            raise ArgumentError(f"{name} is unknown; the keys are {', '.join(ranges)}")
        low, high = check.floats(
            name, list(value) if isinstance(value, Iterable) else [value] * 2, (2,)
        )
        if not 0 < low <= high:
            raise ArgumentError(f"{name} must be a positive number, or (low, high)")
        ranges[key] = low, high
    return ranges
