/* A gripper's freedoms, which move once a frame: the motor that closes its fingers, and the
 * retraction by which they yield to a table. probe_grips.cl measures the stacks of cloth. */
#include "kernels/grippers/pads.h"
#include "kernels/math/fixed_point_sum.h"
#include "kernels/math/rotation.h"

/* m. The fingers have reached a stack once they are this near to it. */
#define STACK_TOLERANCE REAL(1e-6)
/* The motor slows as resistance nears its force, and gives way once that is exceeded by this
 * fraction. It learns of resistance a frame late, so a narrower band would make it chatter. */
#define YIELDING REAL(0.1)
/* The fraction of its speed at which it gives way, and closes while it holds. */
#define CREEP REAL(0.05)
/* Fingertips press cloth on a collider to this fraction of its thickness. */
#define PRESSED REAL(0.8)
/* They yield only to a surface whose normal has at least this cosine with the fingers. */
#define FACING REAL(0.5)
#define RETRACTION_ROUNDS 4

/* The motor's step for a frame, given the thickest stack. Once it holds, it does so for as long as
 * any cloth is in it, even while it closes on a stack that has grown thinner. */
INLINE void run_motor(Gripper gripper, GLOBAL GripperState *state, Real stack)
{
    Real spare = state->force - state->resistance;
    Real creep = CREEP * gripper.travel;
    Real stop = stack;
    if (spare <= 0) {
        stop = vmax(stack, state->opening + (spare < -YIELDING * state->force ? creep : 0));
    }
    bool is_holding = stack > 0 && state->wanted_opening < stop &&
                      (state->is_holding != 0 || state->opening < stop + STACK_TOLERANCE);
    Real goal = vmin(vmax(state->wanted_opening, stop), gripper.max_opening);
    Real closing = is_holding ? creep : vmax(gripper.travel * spare * inverse(state->force), creep);
    state->opening =
        flush_tiny(vmin(vmax(goal, state->opening - closing), state->opening + gripper.travel));
    state->is_holding = is_holding ? 1 : 0;
    state->pressing = is_holding ? flush_tiny(vmax(spare, splat(0))) : 0;
}

/* Reads the thickest stack of a lattice, and clears it. */
INLINE Real take_stack(GLOBAL unsigned *stacks)
{
    unsigned thickest = 0;
    for (int ray = 0; ray < RAYS_ALONG * RAYS_ACROSS; ++ray) {
        thickest = stacks[ray] > thickest ? stacks[ray] : thickest;
        stacks[ray] = 0;
    }
    return (Real)(int)(thickest < 0xFFFFFFU ? thickest : 0xFFFFFFU) * STACK_UNIT;
}

/* How far a point may go against `up` before it is within `clearance` of an analytic collider, up
 * to `most`. It is negative if the point is nearer already. */
INLINE Real room_below(const Buffers *buffers, int scene, Point p, Vec3 up, Real clearance,
                       Real most)
{
    SceneInts ints = buffers->scene_ints[scene];
    for (int c = 0; c < ints.collider_count + ints.table_part_count; ++c) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(ints, c);
        if (collider->is_finger == 0 && collider->shape != SHAPE_MESH) {
            Surface s = collider_surface(collider, offset_from(p, collider_center(collider)));
            Real cosine = flush_tiny(dot3(s.normal, up));
            most = cosine > FACING ? vmin(most, (s.gap - clearance) * inverse(cosine)) : most;
        }
    }
    return flush_tiny(most);
}

/* Conservative advancement of a fingertip's corners towards the commanded pose, along the finger,
 * from as far back as it is now. `side` is 0 or 1. */
INLINE Real retraction_of(const Buffers *buffers, int scene, int gripper, int side, Real stack)
{
    GLOBAL const GripperState *state = buffers->gripper_states + gripper;
    GLOBAL const Collider *finger = buffers->colliders + first_finger(buffers, gripper) + side;
    Quaternion orientation = normalised(quaternion_at(state->orientation));
    Vec3 up = flush_tiny3(rotated(orientation, vec3(0, 1, 0)));
    Point goal = point(splat3(state->position), zero3());
    Vec3 tip = sub_scaled(offset_from(collider_center(finger), goal), splat3(finger->axes[1]),
                          finger->half_size[1]);
    Real retraction = vmax(dot3(tip, up), splat(0));
    for (int round = 0; round < RETRACTION_ROUNDS; ++round) {
        Real room = retraction;
        for (int corner = 0; corner < 4; ++corner) {
            Real out = REAL(0.5) * state->opening + (Real)(corner & 2) * finger->half_size[0];
            Vec3 arm = vec3(side != 0 ? out : -out, retraction,
                            (Real)(2 * (corner & 1) - 1) * finger->half_size[2]);
            room =
                room_below(buffers, scene, point(goal.high, flush_tiny3(rotated(orientation, arm))),
                           up, PRESSED * stack, room);
        }
        retraction = flush_tiny(retraction - room);
    }
    return retraction;
}

/* Each finger yields on its own, so that both press even if the gripper is tilted. One takes the
 * other along once they differ by half a finger's length. */
INLINE void retract(const Buffers *buffers, int scene, int gripper)
{
    GLOBAL GripProbe *probe = buffers->grip_probes + gripper;
    Real left = retraction_of(buffers, scene, gripper, 0, take_stack(probe->stacks[LATTICE_TIPS]));
    Real right =
        retraction_of(buffers, scene, gripper, 1, take_stack(probe->stacks[LATTICE_TIPS + 1]));
    Real least =
        vmax(left, right) - buffers->colliders[first_finger(buffers, gripper)].half_size[1];
    for (int side = 0; side < 2; ++side) {
        GLOBAL Real *kept = buffers->gripper_states[gripper].retractions + side;
        Real retraction = vmax(side == 0 ? left : right, least);
        /* Rounding must not keep it moving. */
        *kept = retraction == 0 || vabs(retraction - *kept) > STACK_TOLERANCE ? retraction : *kept;
    }
}

/* A task is a scene. */
KERNEL(close_grippers)
{
    FOR_LANES (g, buffers->scene_ints[work.task].gripper_count) {
        int gripper = gripper_at(work.task, g);
        GLOBAL GripProbe *probe = buffers->grip_probes + gripper;
        run_motor(buffers->grippers[gripper], buffers->gripper_states + gripper,
                  take_stack(probe->stacks[LATTICE_PADS]));
        retract(buffers, work.task, gripper);
        probe->last_hits = probe->hits;
        probe->hits = 0;
    }
}

/* The mean force on a collider in the frame, in its own axes. */
INLINE Vec3 force_on(const Buffers *buffers, int collider)
{
    GLOBAL const ForceSum *sum = buffers->force_sums + collider;
    Vec3 force = vec3(sum_of(sum->force[0]), sum_of(sum->force[1]), sum_of(sum->force[2]));
    return to_local(buffers->colliders + collider, scale(force, FORCE_UNIT / SUM_UNIT));
}

/* After a frame: the mean force with which ordinary contact pushed the fingers apart. Friction
 * under the fingertips is left out, since how hard they press on a table is a matter of the mesh
 * and the substeps. A task is a scene. */
KERNEL(feel_grippers)
{
    FOR_LANES (g, buffers->scene_ints[work.task].gripper_count) {
        int finger = first_finger(buffers, gripper_at(work.task, g));
        Vec3 first = force_on(buffers, finger);
        Vec3 second = force_on(buffers, finger + 1);
        Real root = buffers->colliders[finger].sqrt_friction;
        Real dragging = flush_tiny(root * root * vmax(first.y + second.y, splat(0)));
        GLOBAL GripperState *state = buffers->gripper_states + gripper_at(work.task, g);
        Real apart = (second.x - first.x - dragging) * REAL(0.5);
        state->resistance = flush_tiny(vmax(apart - state->pressing, splat(0)));
    }
}
