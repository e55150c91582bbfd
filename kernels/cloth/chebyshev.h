/* Lets a stiff membrane take long substeps: the damped leapfrog-Chebyshev method (Hochbruck and
 * Sturm 2018), in the form of a filter on the accelerations.
 *
 * With a = next - move, which has all forces in it, the substep takes  next = move + P(A) a.
 * A = h^2 K / m comes from linear springs that are at least as stiff as the membrane. The
 * polynomial has P(0) = 1, and keeps z P(z) within what an explicit substep bears. So:
 *
 *   - a cloth at rest has a = 0, and is stretched exactly as without the filter;
 *   - motion that stretches nothing, as falling, turning and bending, has A a = 0 and is unchanged;
 *   - only waves of stretch that are shorter than a few substeps' travel are slowed.
 *
 * A round applies A once, and costs a few multiply-adds for each edge. The rounds grow only as the
 * square root of the stiffness. host/model/filter/chebyshev.c has the polynomial. */
#pragma once

#include "kernels/colliders/force_sums.h"
#include "kernels/math/records.h"

/* A spring at the start of a substep. `rel_move` is its far end's last move minus this end's. */
typedef struct SpringState {
    Vec3 span;
    Vec3 rel_move;
    Lane axial;
    Lane isotropic;
    Lane strain;
} SpringState;

/* A loaded spring also has geometric (transverse) stiffness: strain * axial stiffness. The filter
 * uses  STRAIN_MARGIN * strain + TURN_MARGIN * (rotation per substep)^2  in place of that strain.
 * The stiffness to spare keeps a transverse viscosity stable. */
#define STRAIN_MARGIN REAL(1.6)
#define TURN_MARGIN REAL(4.0)
#define SIDEWAYS_VISCOSITY REAL(0.3)
/* Radians per substep. Below this the viscosity fades out, or it would slow spinning cloth. */
#define FAST_TURN REAL(0.03)

/* Its stiffness matrix is  axial * axis axis^T + isotropic * I. */
typedef struct LinearSpring {
    Vec3 axis;
    Lane axial;
    Lane isotropic;
} LinearSpring;

/* Linearises a spring, and adds the transverse viscosity to `force`. Whatever the strain, the
 * result is no stiffer than axial + isotropic in any direction.
 *
 * The filter acts as an inertia along each spring, from which a fast-turning spring gains energy.
 * The viscosity removes that, and hardly slows motion that the step resolves. */
INLINE LinearSpring linear_spring(SpringState state, Lane reciprocal, Vec3 *force)
{
    Vec3 axis = scale(state.span, reciprocal);
    Vec3 turn = sub_scaled(state.rel_move, axis, dot3(axis, state.rel_move));
    Lane turning = square(turn) * (reciprocal * reciprocal);
    Lane sideways = state.axial *
                    vmin(vfma(turning, splat(TURN_MARGIN), state.strain * STRAIN_MARGIN), splat(1));
    Lane fade = vmin(flush_tiny(turning) * (1 / (FAST_TURN * FAST_TURN)), splat(1));
    *force = add_scaled(*force, turn, flush_tiny(sideways * fade) * SIDEWAYS_VISCOSITY);
    LinearSpring spring = {axis, state.axial - sideways, sideways + state.isotropic};
    return spring;
}

/* As it is stored: the axis times the square root of its stiffness. */
INLINE Record pack_spring(LinearSpring spring)
{
    return record(scale(spring.axis, vsqrt(spring.axial)), spring.isotropic);
}

INLINE void store_spring(GLOBAL Real *fields, Record spring)
{
    store3(fields + SPRING_AXIS * MAX_LANES, MAX_LANES, spring.v);
    store(fields + SPRING_ISOTROPIC * MAX_LANES, flush_tiny(spring.w));
}

/* Adds K * offset, where `offset` is the far end's displacement minus this end's. */
INLINE Vec3 add_spring_force(Vec3 force, Vec3 axis, Lane isotropic, Vec3 offset)
{
    return add_scaled(add_scaled(force, offset, isotropic), axis, dot3(axis, offset));
}

/* The coefficients and arrays of one round. */
typedef struct Round {
    ChebyshevRound terms;
    GLOBAL const Real *source;
    GLOBAL const Real *current;
    GLOBAL const Real *previous;
    GLOBAL Real *result;
    int scene;
    bool is_last;
} Round;

INLINE GLOBAL Real *iterate_array(const Buffers *buffers, int cloth, int array)
{
    FilterInts filter = buffers->filter_ints[cloth];
    return buffers->iterates + (size_t)array * (size_t)filter.iterate_reals + filter.first_iterate;
}

INLINE bool has_round(const Buffers *buffers, Work work, int cloth)
{
    int scene = buffers->cloth_ints[cloth].scene;
    return work.round < buffers->scene_ints[scene].rounds && !is_idle(buffers, work, scene);
}

INLINE Round round_of(const Buffers *buffers, Work work, int cloth)
{
    GLOBAL const SceneInts *scene = buffers->scene_ints + buffers->cloth_ints[cloth].scene;
    int own = ITERATE_EVEN + work.round % 2;
    int other = ITERATE_ODD - work.round % 2;
    Round round = {buffers->chebyshev_rounds[scene->first_round + work.round],
                   iterate_array(buffers, cloth, ITERATE_SOURCE),
                   iterate_array(buffers, cloth, work.round < 1 ? ITERATE_SOURCE : other),
                   iterate_array(buffers, cloth, work.round < 2 ? ITERATE_SOURCE : own),
                   iterate_array(buffers, cloth, own),
                   buffers->cloth_ints[cloth].scene,
                   work.round == scene->rounds - 1};
    return round;
}

OUT_OF_LINE void add_pins_reactions(const Buffers *buffers, int stride, int scene, int slot,
                                    int count, Vec3 force)
{
    add_forces_if_pinned(buffers, stride, scene, counting_from(slot), count,
                         load(buffers->inverse_mass + slot), force);
}

/* Measures the forces on any pins among the `count` slots from `slot`. Few have one. */
INLINE void add_reactions(const Buffers *buffers, int stride, int scene, int slot, int count,
                          Vec3 force)
{
    if (any_lane(load(buffers->inverse_mass + slot) == 0)) {
        add_pins_reactions(buffers, stride, scene, slot, count, force);
    }
}

/* The filter's input a = next - move, with the inverse mass in w. A pin's comes from its path. */
INLINE Record filter_source(const Buffers *buffers, Work work, int scene, int slot, int count,
                            Vec3 force)
{
    Lane inverse_mass = load(buffers->inverse_mass + slot);
    Vec3 gain = sub(load3_first(buffers->next + slot, work.stride, count),
                    load3(buffers->move + slot, work.stride));
    Mask exists = (inverse_mass >= 0) & (lane_indices() < (Real)count);
    if (measures_forces(buffers, scene)) {
        add_reactions(buffers, work.stride, scene, slot, count, force);
    }
    return record(vselect3(exists, flush_tiny3(add_scaled(gain, force, inverse_mass)), zero3()),
                  or_zero(exists, inverse_mass));
}

INLINE Vec3 next_iterate(const Round *round, Record source, Vec3 current, Vec3 previous, Vec3 force)
{
    Vec3 y = add_scaled(scale(source.v, splat(round->terms.source)), previous,
                        splat(round->terms.previous));
    return add_scaled(add_scaled(y, current, splat(round->terms.current)), force,
                      source.w * round->terms.stiffness);
}

INLINE void end_filter(const Buffers *buffers, Work work, int slot, int count, Lane inverse_mass,
                       Vec3 filtered)
{
    GLOBAL Real *next = buffers->next + slot;
    store3_first(next, work.stride,
                 vselect3(inverse_mass > 0, add(load3(buffers->move + slot, work.stride), filtered),
                          load3_first(next, work.stride, count)),
                 count);
}
