/* Coulomb friction between a gripper's pads and the particles that bear its force. A particle
 * sticks to an anchor in the plane of the pads, up to a friction of 2 mu load. Beyond that it
 * slips, and drags the anchor along. Across that plane, it meets the fingers as any cloth meets a
 * box.
 *
 * The last substep's friction is applied with the other forces, and only its change after the
 * Chebyshev filter. So under a steady load the filter sees no net force, and the cloth round the
 * fingers stretches no more than it should. */
#include "kernels/colliders/force_sums.h"
#include "kernels/colliders/response.h"
#include "kernels/grippers/pads.h"

/* A held particle. Vectors in the plane of the pads are in the finger's axes, with an x of 0. */
typedef struct Grip {
    int slot;
    int finger;
    GLOBAL Real *moves;
    Real compliance; /* the move that a newton adds */
    Vec3 friction;   /* N */
} Grip;

INLINE Vec3 load_pair(GLOBAL const Real *planes, Work work)
{
    return vec3(0, planes[0], planes[work.stride]);
}

INLINE void store_pair(GLOBAL Real *planes, Work work, Vec3 v)
{
    planes[0] = flush_tiny(v.y);
    planes[work.stride] = flush_tiny(v.z);
}

INLINE Vec3 along_pads(GLOBAL const Collider *finger, Vec3 v)
{
    v = flush_tiny3(v);
    return flush_tiny3(
        add_scaled(scale(splat3(finger->axes[1]), v.y), splat3(finger->axes[2]), v.z));
}

INLINE bool is_held(const Buffers *buffers, Work work, int slot)
{
    return *grip_plane(buffers, work, GRIP_HOLDER, slot) > 0 && buffers->inverse_mass[slot] > 0;
}

INLINE Grip grip_of(const Buffers *buffers, Work work, ClothInts cloth, int slot)
{
    int holder = (int)*grip_plane(buffers, work, GRIP_HOLDER, slot);
    Real rate = buffers->scene_reals[cloth.scene].rate;
    Grip grip = {slot, first_finger(buffers, gripper_at(cloth.scene, holder - 1)),
                 sprung_move(buffers, cloth) + slot,
                 buffers->inverse_mass[slot] * inverse(rate * rate),
                 load_pair(grip_plane(buffers, work, GRIP_FRICTION, slot), work)};
    return grip;
}

INLINE void apply_friction(const Buffers *buffers, Work work, Grip grip, Vec3 friction)
{
    Vec3 change = along_pads(buffers->colliders + grip.finger, scale(friction, grip.compliance));
    store3(grip.moves, work.stride, add(load3(grip.moves, work.stride), change));
}

KERNEL(warm_start_grips)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (is_idle(buffers, work, cloth.scene)) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        if (is_held(buffers, work, chunk.first + i)) {
            Grip grip = grip_of(buffers, work, cloth, chunk.first + i);
            apply_friction(buffers, work, grip, grip.friction);
        }
    }
}

/* Each finger is pushed outward by the load, and takes half of the friction. */
INLINE void add_finger_forces(const Buffers *buffers, Work work, int scene, Grip grip, Real load,
                              Vec3 friction)
{
    Real rate = buffers->scene_reals[scene].rate;
    for (int k = 0; k < 2; ++k) {
        GLOBAL const Collider *finger = buffers->colliders + grip.finger + k;
        Vec3 force = add_scaled(along_pads(finger, scale(friction, REAL(-0.5))),
                                splat3(finger->axes[0]), (Real)(2 * k - 1) * load);
        add_collider_forces(
            buffers, scene, grip.finger + k, scale(force, inverse(rate * rate)),
            offset_from(load_point(buffers, work, grip.slot), collider_center(finger)));
    }
}

INLINE void solve_grip(const Buffers *buffers, Work work, int cloth, Grip grip)
{
    GLOBAL const Collider *finger = buffers->colliders + grip.finger;
    Vec3 arm = offset_from(load_point(buffers, work, grip.slot), collider_center(finger));
    Vec3 relative = sub(load3(grip.moves, work.stride), collider_move(finger, arm));
    relative = sub(relative, collider_curve(finger, arm, splat3(finger->axes[0])));
    GLOBAL Real *anchors = grip_plane(buffers, work, GRIP_ANCHOR, grip.slot);
    Vec3 anchor = load_pair(anchors, work);
    Vec3 slip = add(sub(to_local(finger, arm), anchor), to_local(finger, relative));
    slip.x = 0;

    Real load = *grip_plane(buffers, work, GRIP_LOAD, grip.slot);
    Real mu = buffers->cloth_reals[cloth].sqrt_friction * finger->sqrt_friction;
    Mask is_slipping;
    Vec3 excess = flush_tiny3(sub(scale(slip, inverse(grip.compliance)), grip.friction));
    Vec3 friction = flush_tiny3(coulomb_friction(excess, 2 * mu * load, &is_slipping));
    Vec3 change = sub(friction, grip.friction);
    apply_friction(buffers, work, grip, change);
    store_pair(grip_plane(buffers, work, GRIP_FRICTION, grip.slot), work, friction);
    if (any_lane(is_slipping)) {
        store_pair(anchors, work, add(anchor, add_scaled(slip, change, grip.compliance)));
    }
    int scene = buffers->cloth_ints[cloth].scene;
    if (measures_forces(buffers, scene)) {
        add_finger_forces(buffers, work, scene, grip, load, friction);
    }
}

KERNEL(solve_grips)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (is_idle(buffers, work, cloth.scene)) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        if (is_held(buffers, work, chunk.first + i)) {
            solve_grip(buffers, work, chunk.cloth, grip_of(buffers, work, cloth, chunk.first + i));
        }
    }
}
