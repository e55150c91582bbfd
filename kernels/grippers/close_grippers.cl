/* A gripper's two freedoms, which move once a frame: the motor that closes its fingers, and the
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

/* Conservative advancement of the fingertips' corners towards the commanded pose, along the
 * fingers, from as far back as they are now. */
INLINE void retract(const Buffers *buffers, int scene, int gripper, Real left_stack,
                    Real right_stack)
{
    GLOBAL GripperState *state = buffers->gripper_states + gripper;
    GLOBAL const Collider *finger = buffers->colliders + first_finger(buffers, gripper);
    Quaternion orientation = normalised(quaternion_at(state->orientation));
    Vec3 up = flush_tiny3(rotated(orientation, vec3(0, 1, 0)));
    Vec3 size = scale(splat3(finger->half_size), 2);
    Point goal = point(splat3(state->position), zero3());
    Vec3 middle = scale(add(offset_from(collider_center(finger), goal),
                            offset_from(collider_center(finger + 1), goal)),
                        REAL(0.5));
    Real retraction =
        vmax(dot3(sub_scaled(middle, splat3(finger->axes[1]), finger->half_size[1]), up), splat(0));
    for (int round = 0; round < RETRACTION_ROUNDS; ++round) {
        Real room = retraction;
        for (int corner = 0; corner < 8; ++corner) {
            Real out = REAL(0.5) * state->opening + ((corner & 2) != 0 ? size.x : 0);
            Vec3 arm = vec3((corner & 1) != 0 ? out : -out, retraction,
                            ((corner & 4) != 0 ? 1 : -1) * finger->half_size[2]);
            room =
                room_below(buffers, scene, point(goal.high, flush_tiny3(rotated(orientation, arm))),
                           up, PRESSED * ((corner & 1) != 0 ? right_stack : left_stack), room);
        }
        retraction = flush_tiny(retraction - room);
    }
    /* Rounding must not keep it moving. */
    if (retraction == 0 || vabs(retraction - state->retraction) > STACK_TOLERANCE) {
        state->retraction = retraction;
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
        Real left_stack = take_stack(probe->stacks[LATTICE_TIPS]);
        retract(buffers, work.task, gripper, left_stack,
                take_stack(probe->stacks[LATTICE_TIPS + 1]));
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
