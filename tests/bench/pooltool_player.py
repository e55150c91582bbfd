"""Plays pool_shots.py in pooltool, with the models that baize has.

pooltool's z is up, and its origin is in a corner: its x is our z, and its y is our x.
"""

import importlib
import itertools
import math
import random
import time
from typing import Any

import pool_shots as pool

# By name, because mypy runs where pooltool is not installed.
np = importlib.import_module("numpy")
pt = importlib.import_module("pooltool")
resolve = importlib.import_module("pooltool.physics.resolve.resolver")
han = importlib.import_module("pooltool.physics.resolve.ball_cushion.han_2005")
friction = importlib.import_module("pooltool.physics.resolve.ball_ball.friction")

BALL = {
    "m": pool.MASS,
    "R": pool.RADIUS,
    "u_s": pool.SLIDING_FRICTION,
    "u_r": pool.ROLLING_FRICTION,
    "u_sp_proportionality": 0.4 * pool.SPIN_DECAY / 9.81,
    "e_b": pool.BALL_RESTITUTION,
    "e_c": pool.CUSHION_RESTITUTION,
    "f_c": pool.CUSHION_FRICTION,
}
# Only so that a break which never settles ends.
MAX_EVENTS = 5000


def make_engine(friction_scale: float = 1) -> Any:
    resolver = resolve.default_resolver()
    resolver.ball_ball.friction = friction.AlciatoreBallBallFriction(
        a=0.009951 * friction_scale, b=0.108 * friction_scale, c=1.088
    )
    resolver.ball_linear_cushion = han.Han2005Linear()
    resolver.ball_circular_cushion = han.Han2005Circular()
    return pt.physics.PhysicsEngine(resolver=resolver)


def make_table() -> Any:
    specs = pt.objects.PocketTableSpecs(
        l=pool.LENGTH, w=pool.WIDTH, cushion_height=pool.NOSE_HEIGHT
    )
    return pt.Table.from_table_specs(specs)


def make_cue(speed: float, aim: float, offset: tuple[float, float] = (0, 0)) -> Any:
    specs = pt.objects.CueSpecs(M=pool.CUE_MASS, end_mass=pool.END_MASS)
    return pt.Cue(V0=speed, phi=(aim + 90) % 360, a=-offset[0], b=offset[1], specs=specs)


def end_of(system: Any, name: str) -> pool.End:
    ball, table = system.balls[name], system.table
    path = [state.rvw[0][:2] for state in ball.history_cts]
    x, z = ball.xyz[1] - table.l / 2, ball.xyz[0] - table.w / 2
    noses = {"3", "6", "9", "12", "15", "18"}
    met_pocket = any(
        event.event_type in (pt.EventType.BALL_POCKET, pt.EventType.BALL_CIRCULAR_CUSHION)
        or (event.event_type == pt.EventType.BALL_LINEAR_CUSHION and event.ids[1] not in noses)
        for event in system.events
    )
    return pool.End(
        None if ball.state.s == pt.constants.pocketed else (x, z),
        sum(math.dist(a, b) for a, b in itertools.pairwise(path)),
        met_pocket,
    )


def play(shot: pool.Shot, friction_scale: float = 1) -> list[pool.End]:
    table = make_table()
    balls = {
        name: pt.Ball.create(name, xy=(z + table.w / 2, x + table.l / 2), **BALL)
        for name, (x, z) in zip(("cue", "1"), shot.balls(), strict=False)
    }
    system = pt.System(cue=make_cue(shot.speed, shot.aim, shot.offset), table=table, balls=balls)
    pt.simulate(system, make_engine(friction_scale), inplace=True, continuous=True, dt=0.002)
    return [end_of(system, name) for name in balls]


def play_break(seed: int) -> pool.Break:
    start = time.process_time()
    random.seed(seed)  # which draws the rack too
    np.random.seed(seed)
    table = make_table()
    balls = pt.get_rack(
        pt.GameType.EIGHTBALL,
        table,
        ball_params=pt.BallParams(**BALL),
        spacing_factor=pool.RACK_GAP / (2 * pool.RADIUS),
    )
    balls["cue"].state.rvw[0][:2] = table.w / 2, table.l / 4
    cue = make_cue(
        random.gauss(pool.BREAK_SPEED, pool.SPEED_NOISE), random.gauss(0, pool.AIM_NOISE)
    )
    system = pt.System(cue=cue, table=table, balls=balls)
    pt.simulate(system, make_engine(), inplace=True, max_events=MAX_EVENTS)
    pocketed = sum(ball.state.s == pt.constants.pocketed for ball in system.balls.values())
    return pool.Break(pocketed, time.process_time() - start, len(system.events) > MAX_EVENTS)
