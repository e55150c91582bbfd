"""The shots and the break that baize and pooltool both play, in baize's axes and units."""

import math
from dataclasses import dataclass

LENGTH = 2.54
WIDTH = 1.27
NOSE_HEIGHT = 0.03629025
RADIUS = 0.028575
MASS = 0.170097

# Each program is given these, so that neither one's defaults count.
SLIDING_FRICTION = 0.2
ROLLING_FRICTION = 0.01
SPIN_DECAY = 10.9
BALL_RESTITUTION = 0.95
CUSHION_FRICTION = 0.2
CUSHION_RESTITUTION = 0.85
CUE_MASS = 0.567
END_MASS = MASS / 30

# With an elastic tip, which is the only kind that pooltool has, the cue ball leaves at 10 m/s.
BREAK_SPEED = 6.5
SPEED_NOISE = 0.075
AIM_NOISE = 0.125
RACK_GAP = 6e-5

Point = tuple[float, float]  # x and z


@dataclass(frozen=True)
class Shot:
    name: str
    start: Point
    speed: float
    aim: float
    offset: tuple[float, float] = (0, 0)
    # How far along the aim the cue ball meets an object ball, and at what cut angle.
    meets: tuple[float, float] | None = None

    def balls(self) -> list[Point]:
        if self.meets is None:
            return [self.start]
        distance, cut = self.meets
        ghost = ahead(self.start, distance, self.aim)
        return [self.start, ahead(ghost, 2 * RADIUS, self.aim + cut)]


@dataclass(frozen=True)
class End:
    position: Point | None  # None in a pocket
    travelled: float
    met_pocket: bool  # or its jaws


@dataclass(frozen=True)
class Break:
    pocketed: int
    cpu_seconds: float
    cut_short: bool


def ahead(start: Point, distance: float, aim: float) -> Point:
    angle = math.radians(aim)
    return start[0] + distance * math.cos(angle), start[1] - distance * math.sin(angle)


# No ball may meet a pocket or its jaws, which the two programs shape differently.
SHOTS = [
    Shot("soft centre hit", (-1.0, 0.1), 0.5, 5),
    Shot("lag, natural roll", (-0.635, 0.3), 0.9, 0, (0, 0.4)),
    Shot("draw into a cushion", (0.7, 0.1), 1.8, 10, (0, -0.45)),
    Shot("right side, head-on cushion", (0.2, 0.0), 1.3, 0, (0.4, 0)),
    Shot("left side and follow", (-0.5, 0.3), 1.5, 20, (-0.3, 0.3)),
    Shot("45° bank", (-0.5, 0.3), 1.0, 45),
    Shot("running side, three cushions", (-0.6, 0.4), 2.2, 35, (0.35, 0.2)),
    Shot("reverse side", (-0.2, 0.3), 1.6, 50, (-0.4, 0)),
    Shot("shallow along a rail", (-1.0, -0.5), 1.2, 12, (0, 0.2)),
    Shot("firm, up and down", (-0.8, 0.3), 3.5, 3),
    Shot("stop shot", (-0.6, 0.0), 1.4, 0, (0, -0.2), (0.4, 0)),
    Shot("straight follow", (-0.8, 0.2), 1.2, 4, (0, 0.4), (0.5, 0)),
    Shot("straight draw", (-0.2, -0.2), 2.0, -5, (0, -0.45), (0.3, 0)),
    Shot("half-ball, rolling", (-0.9, 0.0), 1.0, 0, (0, 0.4), (0.6, 30)),
    Shot("half-ball, stun", (-0.6, 0.1), 1.2, 0, (0, -0.1), (0.2, -30)),
    Shot("quarter-ball, draw", (-0.4, -0.1), 1.6, 5, (0, -0.4), (0.3, 48.6)),
    Shot("thin cut", (-0.4, 0.2), 1.1, 5, (0, 0.2), (0.7, -70)),
    Shot("cut with outside spin", (-0.5, 0.2), 1.4, 0, (0.35, 0), (0.3, 25)),
    Shot("cut with inside spin", (-0.5, 0.0), 1.4, 0, (-0.35, 0.1), (0.3, 25)),
    Shot("firm three-quarter, follow", (-0.8, -0.3), 2.8, -12, (0, 0.3), (0.8, 14.5)),
]
