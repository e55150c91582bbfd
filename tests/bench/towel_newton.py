"""The towel in Newton's cloth solvers, driven as Newton's own examples drive them."""

import contextlib
import importlib
import io
from typing import Any

import numpy as np
import towel

# By name, because mypy runs where Newton is not installed.
wp = importlib.import_module("warp")
newton = importlib.import_module("newton")
solvers = importlib.import_module("newton.solvers")

wp.config.log_level = wp.LOG_WARNING
wp.set_device("cpu")

MESH = {
    "pos": wp.vec3(),
    "rot": wp.quat_identity(),
    "vel": wp.vec3(),
    "scale": 1.0,
    "vertices": towel.START.tolist(),
    "indices": towel.TRIANGLES.ravel().tolist(),
    "density": towel.DENSITY,
}


def new_builder() -> Any:
    return newton.ModelBuilder(up_axis=newton.Axis.Y)


def finalize(builder: Any, stiffness: float, damping: float, height: float = 0) -> Any:
    """Adds the table. A contact mixes the values of its two sides, so both get the same."""
    table = newton.ModelBuilder.ShapeConfig(ke=stiffness, kd=damping, mu=towel.FRICTION)
    builder.add_ground_plane(height=height, cfg=table)
    model = builder.finalize()
    model.soft_contact_ke, model.soft_contact_kd = stiffness, damping
    model.soft_contact_mu = model.particle_mu = towel.FRICTION
    return model


class Driver:
    """Steps a solver that moves kinematic particles to their targets."""

    held_flags = newton.ParticleFlags.ACTIVE | newton.ParticleFlags.KINEMATIC

    def __init__(self, model: Any, solver: Any, steps: int) -> None:
        self.model, self.solver, self.steps = model, solver, steps
        self.pipeline = newton.CollisionPipeline(model, soft_contact_gap=0.01)
        self.contacts, self.control = self.pipeline.contacts(), model.control()
        self.states = [model.state(), model.state()]
        self.targets = towel.corner_targets(steps)
        # On the CPU, numpy() is a view.
        model.particle_flags.numpy()[towel.CORNERS] = self.held_flags
        self.advance = self.prepare()

    def launch(self) -> None:
        before, after = self.states
        before.clear_forces()
        self.pipeline.collide(before, self.contacts)
        self.solver.step(before, after, self.control, self.contacts, 1 / (towel.FPS * self.steps))
        wp.copy(before.particle_q, after.particle_q)
        wp.copy(before.particle_qd, after.particle_qd)

    def prepare(self) -> Any:
        """Compiles the kernels, and records a step as a graph, which takes Python out of it."""
        with wp.ScopedCapture() as capture:
            self.launch()
        return lambda: wp.capture_launch(capture.graph)

    def hold(self, target: towel.Floats) -> None:
        self.control.particle_target_q.numpy()[towel.CORNERS] = target

    def step(self, frame: int) -> None:
        if frame == towel.RELEASE_FRAME:
            self.model.particle_flags.numpy()[towel.CORNERS] = newton.ParticleFlags.ACTIVE
        if frame % 10 == 0 and hasattr(self.solver, "rebuild_bvh"):
            self.solver.rebuild_bvh(self.states[0])
        for step in range(self.steps):
            if frame < towel.RELEASE_FRAME:
                self.hold(self.targets[frame, step])
            self.advance()

    def positions(self) -> towel.Floats:
        return np.array(self.states[0].particle_q.numpy(), dtype=float)


class Vbd(Driver):
    def __init__(self, steps: int, iterations: int) -> None:
        builder = new_builder()
        # Lamé parameters for a Poisson's ratio of 0. A hinge stores edge_ke · length · angle² / 2.
        builder.add_cloth_mesh(
            **MESH,
            tri_ke=towel.STRETCH / 2,
            tri_ka=0.0,
            tri_kd=0.0,
            edge_ke=towel.BEND / towel.CELL,
            edge_kd=0.0,
            particle_radius=towel.THICKNESS / 2,
        )
        builder.color(include_bending=True)
        model = finalize(builder, stiffness=1e3, damping=1e-2)
        slot, when = solvers.SolverBase.CollisionSlot, solvers.SolverBase.CollisionFrequencyType
        solver = solvers.SolverVBD(
            model,
            iterations=iterations,
            particle_enable_self_contact=True,
            particle_self_contact_margin=towel.THICKNESS,
            particle_self_contact_gap=0.75 * towel.THICKNESS,
            collision_frequency_type={slot.SOFT_SELF_CONTACT: when.PRE_INIT},
        )
        super().__init__(model, solver, steps)


class Xpbd(Driver):
    """Springs on the edges. Only particles collide with each other, so they must be large."""

    def __init__(self, steps: int, iterations: int) -> None:
        radius = 0.49 * towel.CELL
        builder = new_builder()
        builder.add_cloth_mesh(
            **MESH, edge_ke=towel.BEND / towel.CELL**2, edge_kd=0.0, particle_radius=radius
        )
        for i, j in towel.EDGES.tolist():
            is_diagonal = j - i == towel.SIDE + 1
            builder.add_spring(i, j, towel.SHEAR if is_diagonal else towel.STRETCH, 0.0, 0.0)
        model = finalize(builder, stiffness=100, damping=0, height=towel.THICKNESS / 2 - radius)
        super().__init__(model, solvers.SolverXPBD(model, iterations=iterations), steps)


class Style3d(Driver):
    """It has no kinematic particles, so the corners are inactive ones, moved between steps."""

    held_flags = 0

    def __init__(self, steps: int, iterations: int, linear_iterations: int) -> None:
        builder = new_builder()
        solvers.SolverStyle3D.register_custom_attributes(builder)
        # A hinge between two half cells stores 3 · edge_aniso_ke · angle² / 2.
        solvers.style3d.add_cloth_mesh(
            builder,
            **MESH,
            panel_verts=towel.FLAT[:, ::-1].tolist(),
            tri_aniso_ke=wp.vec3(towel.STRETCH, towel.STRETCH, towel.SHEAR),
            edge_aniso_ke=wp.vec3(towel.BEND / 3),
            particle_radius=towel.THICKNESS / 2,
        )
        model = finalize(builder, stiffness=100, damping=1e-5)
        config = solvers.SolverStyle3D.Config(
            iterations=iterations, linear_iterations=linear_iterations
        )
        with contextlib.redirect_stdout(io.StringIO()):
            solver = solvers.SolverStyle3D(model, config=config)
        solver.collision.radius = towel.THICKNESS / 2
        super().__init__(model, solver, steps)

    def prepare(self) -> Any:
        """Its steps cannot be recorded on a CPU. One is made and undone, to compile the kernels."""
        self.launch()
        self.states = [self.model.state(), self.model.state()]
        return self.launch

    def hold(self, target: towel.Floats) -> None:
        self.states[0].particle_q.numpy()[towel.CORNERS] = target
