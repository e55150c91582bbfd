/* Spring joints: the scene's `springs`, between particles, balls and fixed points.
 *
 * Joints that share an end form an island, which one work-item solves by sequential impulses. */
#include "kernels/balls/ball.h"
#include "kernels/colliders/force_sums.h"
#include "kernels/constraints/soft_constraint.h"

#define JOINT_PASSES 32

typedef struct End {
    Point at;
    GLOBAL Real *moves;
    int stride;
    Vec3 move;    /* after the surface that it rests on has stopped it */
    Vec3 support; /* that surface's normal, or zero */
    Real inverse_mass;
    bool is_gone; /* a parked ball */
} End;

INLINE End end_of(const Buffers *buffers, Work work, int scene, int joint, int side)
{
    JointEnd given = buffers->spring_joints[joint].ends[side];
    GLOBAL const JointReals *reals = buffers->joint_reals + joint;
    End end = {point(splat3(reals->point), splat3(reals->point_low)),
               buffers->next,
               0,
               zero3(),
               zero3(),
               0,
               false};
    Real advance = 0;
    if (given.kind == END_PARTICLE) {
        end.at = load_point(buffers, work, given.index);
        end.moves = sprung_move(buffers, buffers->cloth_ints[given.cloth]) + given.index;
        end.stride = work.stride;
        end.move = load3(end.moves, end.stride);
        end.support = load3(buffers->supports + given.index, work.stride);
        advance = buffers->supports[SUPPORT_ADVANCE * work.stride + given.index];
        end.inverse_mass = buffers->inverse_mass[given.index];
    } else if (given.kind == END_BALL) {
        GLOBAL Ball *ball = buffers->balls + given.index;
        end.at = ball_point(ball);
        end.moves = ball->move;
        end.stride = 1;
        end.move = add(splat3(end.moves), gravity_before_step(buffers, work, scene, given.index));
        end.support = splat3(ball->support);
        advance = ball->support_advance;
        end.inverse_mass = buffers->ball_bodies[given.index].inverse_mass;
        end.is_gone = ball->is_parked != 0;
    }
    Real support_push = advance - dot3(end.move, end.support);
    end.support = support_push >= 0 ? end.support : zero3();
    end.move = add_scaled(end.move, end.support, support_push);
    return end;
}

/* The inverse mass of both ends, for an impulse on the second that opposes `error`. An end cannot
 * move into the surface that it rests on. */
INLINE Real effective_inverse_mass(const End *ends, Vec3 error)
{
    error = scale(error, REAL(0x1p30));
    Vec3 direction = normalize3(error);
    Real compliance = 0;
    for (int side = 0; side < 2; ++side) {
        Real blocked = vmax(dot3(ends[side].support, direction) * (Real)(side == 0 ? -1 : 1), 0);
        compliance += ends[side].inverse_mass * vmax(1 - blocked * blocked, REAL(1e-4));
    }
    return compliance;
}

/* A rigid joint's Baumgarte factor. It fully corrects the drift from its own rotation and from
 * unconverged passes. Any more is corrected at the depenetration speed, or a rope that starts too
 * long would fling its ends. Substeps shorter than a tick correct no harder than a tick would. */
INLINE Real rigid_bias(Real allowed, Real ticks, Real rest, Vec3 rel_move, Vec3 stretch)
{
    Real turning = rest > 0 ? square(rel_move) * inverse(rest) : 0;
    return vmin((allowed + turning) * vrsqrt(square(stretch)), vmin(ticks * ticks, 1));
}

/* Updates the accumulated impulse on a joint's second end, and returns its tension. */
INLINE Real joint_impulse(GLOBAL const JointReals *joint, Real ticks, Real allowed, const End *ends,
                          Vec3 *impulse)
{
    Vec3 stretch = flush_tiny3(offset_from(ends[1].at, ends[0].at));
    Vec3 rel_move = sub(ends[1].move, ends[0].move);
    Real reciprocal = vrsqrt(square(stretch));
    Vec3 along = flush_tiny3(scale(stretch, reciprocal));
    Real excess = square(stretch) * reciprocal - joint->rest;
    bool is_rope = joint->is_rope != 0;
    /* A joint of zero length has no axis, and constrains all three directions. */
    bool has_direction = joint->rest > 0 || is_rope;
    if (has_direction) {
        stretch = scale(along, excess);
    }
    Softness softness = softness_for(joint->softness, ticks);
    Real compliance = soft_compliance(softness, ends[0].inverse_mass + ends[1].inverse_mass);
    Real bias =
        compliance > 0 ? softness.bias : rigid_bias(allowed, ticks, joint->rest, rel_move, stretch);
    if (has_direction) {
        rel_move = scale(along, dot3(rel_move, along));
    }
    /* A slack rope does nothing until the slack is used up. */
    Vec3 error = soft_error(compliance, rel_move, scale(stretch, is_rope && excess < 0 ? 1 : bias),
                            *impulse);
    Vec3 total =
        add(*impulse, soft_impulse(compliance, effective_inverse_mass(ends, error), error));
    Real tension = has_direction ? -dot3(total, along) : length_of_small(total);
    *impulse = is_rope && tension < 0 ? zero3() : total;
    return is_rope ? vmax(tension, 0) : tension;
}

INLINE Real breaking_tension(const Buffers *buffers, int scene, int joint)
{
    Real ticks = buffers->scene_reals[scene].ticks;
    return buffers->joint_reals[joint].breaking * (ticks * ticks);
}

/* Returns whether the impulse changed enough to need another pass. */
INLINE bool solve_joint(const Buffers *buffers, Work work, int scene, int joint, int pass)
{
    GLOBAL JointState *state = buffers->joint_states + joint;
    GLOBAL const JointReals *reals = buffers->joint_reals + joint;
    Real ticks = buffers->scene_reals[scene].ticks;
    Real breaking = breaking_tension(buffers, scene, joint);
    End ends[2];
    for (int side = 0; side < 2; ++side) {
        ends[side] = end_of(buffers, work, scene, joint, side);
    }
    Real inverse_mass = ends[0].inverse_mass + ends[1].inverse_mass;
    if (ends[0].is_gone || ends[1].is_gone) {
        state->is_broken = 1;
    }
    if (pass == 0) {
        state->drift = flush_tiny(vabs(state->tension) * inverse_mass * (REAL(2.0) / JOINT_PASSES));
    }
    Vec3 before = pass > 0 ? splat3(state->impulse) : zero3();
    Vec3 impulse = zero3();
    Real tension = 0;
    if (state->is_broken == 0 && inverse_mass > 0) {
        impulse = before;
        tension = joint_impulse(reals, ticks, buffers->scene_reals[scene].ease + state->drift, ends,
                                &impulse);
    }
    /* Clamp to the breaking tension. The joint breaks if the last pass still asks for more. */
    if (breaking > 0 && vabs(tension) > breaking) {
        impulse = scale(impulse, breaking * inverse(vabs(tension)));
    }
    store3(state->impulse, 1, impulse);
    state->tension = flush_tiny(tension);
    Vec3 change = sub(splat3(state->impulse), before);
    UNROLL_FOR_GPU
    for (int side = 0; side < 2; ++side) {
        End end = ends[side];
        Vec3 on_end = scale(change, side == 0 ? -1 : 1);
        JointEnd given = buffers->spring_joints[joint].ends[side];
        if (end.inverse_mass > 0) {
            store3(end.moves, end.stride,
                   add_scaled(load3(end.moves, end.stride), on_end, end.inverse_mass));
        }
        if (given.kind == END_BALL) {
            add_to(buffers->balls[given.index].joint_move, scale(on_end, end.inverse_mass));
        } else if (given.kind == END_PARTICLE) {
            add_forces_if_pinned(buffers, work.stride, scene, counting_from(given.index), 1,
                                 end.inverse_mass, on_end);
        }
    }
    return length_bound(change) > REAL(1e-4) * length_bound(impulse);
}

KERNEL(solve_spring_joints)
{
    FOR_LANES (i, ISLANDS_PER_TASK) {
        Island island = buffers->islands[work.task * ISLANDS_PER_TASK + i];
        bool changing = !is_idle(buffers, work, island.scene);
        for (int pass = 0; pass < JOINT_PASSES && changing; ++pass) {
            changing = false;
            for (int k = 0; k < island.count; ++k) {
                /* Alternate the direction, so that a chain feels both its ends. */
                int joint = island.first + (pass % 2 == 0 ? k : island.count - 1 - k);
                changing = solve_joint(buffers, work, island.scene, joint, pass) || changing;
            }
        }
        for (int joint = island.first; joint < island.first + island.count; ++joint) {
            GLOBAL JointState *state = buffers->joint_states + joint;
            Real breaking = breaking_tension(buffers, island.scene, joint);
            if (breaking > 0 && vabs(state->tension) > breaking) {
                state->is_broken = 1;
                state->tension = 0;
            }
        }
    }
}
