"""The towel as a MuJoCo flex, after the advice on cloth in MuJoCo's manual."""

import importlib
import math
from typing import Any

import numpy as np
import towel

# By name, because mypy runs where MuJoCo is not installed.
mujoco = importlib.import_module("mujoco")

# A shell's thickness t sets its bending, E t³ / 12, against its stretching, E t.
SHELL = math.sqrt(12 * towel.BEND / towel.STRETCH)


def words(array: Any) -> str:
    return " ".join(map(str, np.ravel(array)))


class Flex:
    """An elastic shell with the implicit `discrete` integrator, and contacts solved by CG.

    On this task the Newton solver and IPC contact each take over three times as long, and edge
    equalities in place of the membrane are slower and let the layers cross.
    """

    def __init__(self, steps: int, tolerance: float) -> None:
        step = 1 / (towel.FPS * steps)
        hands = "".join(
            f'<body name="hand{i}" mocap="true" pos="{words(towel.START[i])}"/>'
            for i in towel.CORNERS
        )
        grasps = "".join(
            f'<connect body1="towel_{i}" body2="hand{i}" anchor="0 0 0" solref="0.0002 1"'
            ' solimp="0.99 0.999 0.001"/>'
            for i in towel.CORNERS
        )
        spec = mujoco.MjSpec.from_string(f"""
            <mujoco>
              <option timestep="{step}" gravity="0 -9.81 0" integrator="discrete"
                      solver="CG" iterations="100" tolerance="{tolerance}"/>
              <size memory="500M"/>
              <worldbody>
                <geom type="plane" size="1 1 0.1" zaxis="0 1 0" friction="{towel.FRICTION}"/>
                {hands}
                <flexcomp name="towel" type="direct" dim="2" radius="{towel.THICKNESS / 2}"
                          mass="{towel.MASSES.sum()}" point="{words(towel.START)}"
                          element="{words(towel.TRIANGLES)}" texcoord="{words(towel.FLAT)}">
                  <elasticity elastic2d="both" thickness="{SHELL}" poisson="0"
                              young="{towel.STRETCH / SHELL}" shear="{towel.SHEAR / SHELL}"/>
                  <contact selfcollide="auto" friction="{towel.FRICTION}" priority="1"
                           solref="{2 * step} 1" solimp="0.95 0.99 0.0005"/>
                </flexcomp>
              </worldbody>
              <equality>{grasps}</equality>
            </mujoco>""")
        for i, mass in enumerate(towel.MASSES):
            spec.body(f"towel_{i}").mass = mass
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.targets = towel.corner_targets(steps)
        self.steps = steps

    def step(self, frame: int) -> None:
        if frame >= towel.RELEASE_FRAME:
            self.data.eq_active[:] = False
            mujoco.mj_step(self.model, self.data, self.steps)
        else:
            for target in self.targets[frame]:
                self.data.mocap_pos = target
                mujoco.mj_step(self.model, self.data)
        # MuJoCo would start again from the first frame, and carry on.
        if self.data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
            raise FloatingPointError(f"unstable in frame {frame}")

    def positions(self) -> towel.Floats:
        # Each vertex has three slide joints. flexvert_xpos is a step behind them.
        points: towel.Floats = towel.START + self.data.qpos.reshape(-1, 3)
        return points
