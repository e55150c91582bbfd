/* Finds the cloth between a gripper's pads and under its fingertips, and shares out the grip. It
 * runs between frames.
 *
 * The contact solve cannot pass on a motor's force: a few particles of 30 mg would need hundreds of
 * times the substeps to bear 10 N. But the statics are known. The fingers stop at the thickest
 * stack of cloth between them, and press on it with whatever force ordinary contact has not taken
 * up. So rays are cast from pad to pad, and every place where one meets cloth bears an equal part
 * of that, as between soft pads. This does not depend on the mesh, even if no vertex is between the
 * pads. */
#include "kernels/grippers/pads.h"
#include "kernels/math/fixed_point_sum.h"

/* A box of parallel rays. In its coordinates they run from x = 0 to 1, at whole y and z. */
typedef struct Lattice {
    GLOBAL const Collider *finger;
    GLOBAL unsigned *stacks;
    bool is_under_tip;
    Vec3 scale;
} Lattice;

/* `which` is one of LATTICE_. Between the pads, rays go from one finger's mid-plane to the other's.
 * Under a tip, they reach as far as it may go in the coming frame, and a finger's length more. */
INLINE Lattice lattice_of(const Buffers *buffers, int gripper, int which)
{
    GLOBAL const Collider *first = buffers->colliders + first_finger(buffers, gripper);
    Vec3 size = scale(splat3(first->half_size), 2);
    Lattice lattice = {first + (which == LATTICE_TIPS + 1 ? 1 : 0),
                       buffers->grip_probes[gripper].stacks[which], which != LATTICE_PADS, zero3()};
    if (lattice.is_under_tip) {
        Vec3 to_goal =
            sub(splat3(buffers->gripper_states[gripper].position), splat3(first->center));
        Real reach = vmax(-to_local(first, to_goal).y, splat(0)) + size.y;
        lattice.scale =
            vec3(inverse(reach), RAYS_ALONG * inverse(size.z), RAYS_ACROSS * inverse(size.x));
    } else {
        Real span =
            to_local(first, offset_from(collider_center(first + 1), collider_center(first))).x;
        lattice.scale =
            vec3(inverse(span), RAYS_ALONG * inverse(size.y), RAYS_ACROSS * inverse(size.z));
    }
    return lattice;
}

INLINE Vec3 in_lattice(const Buffers *buffers, Work work, Lattice lattice, int slot)
{
    Vec3 p = on_finger(buffers, work, lattice.finger, slot);
    if (lattice.is_under_tip) {
        p = vec3(-p.y - lattice.finger->half_size[1], p.z, p.x);
    }
    return vec3(p.x * lattice.scale.x, p.y * lattice.scale.y + REAL(0.5) * (RAYS_ALONG - 1),
                p.z * lattice.scale.z + REAL(0.5) * (RAYS_ACROSS - 1));
}

/* Cohen-Sutherland outcodes: points that share a bit are all beyond one side of the lattice. */
INLINE unsigned outcode(Vec3 p)
{
    return (p.x < 0 ? 1U : 0U) | (p.x > 1 ? 2U : 0U) | (p.y < 0 ? 4U : 0U) |
           (p.y > RAYS_ALONG - 1 ? 8U : 0U) | (p.z < 0 ? 16U : 0U) |
           (p.z > RAYS_ACROSS - 1 ? 32U : 0U);
}

/* It is exactly antisymmetric, so a ray never hits both triangles of an edge. */
INLINE Real edge_function(Vec3 a, Vec3 b, Real y, Real z)
{
    return flush_tiny((a.y - y) * (b.z - z) - (a.z - z) * (b.y - y));
}

/* The last of `rays` that is not beyond t, or else the first. */
INLINE int ray_before(Real t, int rays)
{
    return (int)vmin(vmax(t, splat(0)), splat((Real)(rays - 1)));
}

INLINE void add_load(const Buffers *buffers, int slot, int gripper, Real load)
{
    sum_add(buffers->grip_sums[slot].load, sum_bits(load));
    ATOMIC_MAX(&buffers->grip_sums[slot].holder, (unsigned)(gripper % MAX_GRIPPERS + 1));
}

/* Round 0 adds the triangle's thickness to the rays that hit it. Round 1 shares out the `load` of
 * each hit to the corners. */
INLINE void cast_rays(const Buffers *buffers, Work work, int gripper, Lattice lattice, int slot_a,
                      int slot_b, int slot_c, Real thickness, Real load)
{
    Vec3 a = in_lattice(buffers, work, lattice, slot_a);
    Vec3 b = in_lattice(buffers, work, lattice, slot_b);
    Vec3 c = in_lattice(buffers, work, lattice, slot_c);
    if ((outcode(a) & outcode(b) & outcode(c)) != 0) {
        return;
    }
    int last_y = ray_before(vmax(a.y, vmax(b.y, c.y)), RAYS_ALONG);
    int last_z = ray_before(vmax(a.z, vmax(b.z, c.z)), RAYS_ACROSS);
    for (int y = ray_before(vmin(a.y, vmin(b.y, c.y)), RAYS_ALONG); y <= last_y; ++y) {
        for (int z = ray_before(vmin(a.z, vmin(b.z, c.z)), RAYS_ACROSS); z <= last_z; ++z) {
            Vec3 w =
                vec3(edge_function(b, c, (Real)y, (Real)z), edge_function(c, a, (Real)y, (Real)z),
                     edge_function(a, b, (Real)y, (Real)z));
            if (!(vmin(w.x, vmin(w.y, w.z)) > 0 || vmax(w.x, vmax(w.y, w.z)) < 0)) {
                continue;
            }
            w = flush_tiny3(scale(w, sign_of(w.x) * inverse(vabs(w.x + w.y + w.z))));
            Real depth = dot3(w, vec3(a.x, b.x, c.x));
            if (!(depth > 0 && depth < 1)) {
                continue;
            }
            if (work.round == 0) {
                ATOMIC_ADD(lattice.stacks + y * RAYS_ACROSS + z,
                           (unsigned)(int)(vmin(thickness, splat(1)) * (1 / STACK_UNIT)));
                ATOMIC_ADD(&buffers->grip_probes[gripper].hits, lattice.is_under_tip ? 0U : 1U);
            } else {
                add_load(buffers, slot_a, gripper, load * w.x);
                add_load(buffers, slot_b, gripper, load * w.y);
                add_load(buffers, slot_c, gripper, load * w.z);
            }
        }
    }
}

INLINE void probe_patch(const Buffers *buffers, Work work, int gripper, Lattice lattice, int index,
                        Real load)
{
    Patch patch = buffers->patches[index];
    GLOBAL const PatchShape *shape = buffers->patch_shapes + patch.shape;
    GLOBAL const int *slots = buffers->patch_slots + PATCH_AT(index, 0);
    unsigned beyond = ~0U;
    for (int v = 0; v < shape->vertex_count && beyond != 0; ++v) {
        beyond &= outcode(in_lattice(buffers, work, lattice, slots[v * MAX_LANES]));
    }
    for (int t = 0; beyond == 0 && t < shape->counts[FEATURE_TRIANGLE]; ++t) {
        int corners = (int)shape->features[FEATURE_TRIANGLE][t];
        cast_rays(buffers, work, gripper, lattice,
                  slots[(corners & (PATCH_VERTICES - 1)) * MAX_LANES],
                  slots[(corners >> 8 & (PATCH_VERTICES - 1)) * MAX_LANES],
                  slots[(corners >> 16 & (PATCH_VERTICES - 1)) * MAX_LANES],
                  2 * buffers->cloth_reals[patch.cloth].radius, load);
    }
}

/* A task is a run of a scene's cloth patches. Round 0 measures the stacks. Round 1 comes after
 * close_grippers, and loads the cloth of those that are holding. */
KERNEL(probe_grips)
{
    Chunk chunk = buffers->chunks[work.task];
    for (int g = 0; g < buffers->scene_ints[chunk.cloth].gripper_count; ++g) {
        int gripper = gripper_at(chunk.cloth, g);
        GLOBAL const GripperState *state = buffers->gripper_states + gripper;
        if (work.round == 1 && state->pressing == 0) {
            continue;
        }
        Real hits = (Real)(int)buffers->grip_probes[gripper].last_hits;
        Real load = flush_tiny(state->pressing * inverse(vmax(hits, splat(1))));
        for (int which = 0; which < (work.round == 0 ? LATTICES : LATTICE_TIPS); ++which) {
            Lattice lattice = lattice_of(buffers, gripper, which);
            FOR_LANES (i, chunk.count) {
                probe_patch(buffers, work, gripper, lattice, chunk.first + i, load);
            }
        }
    }
}

/* Gives each particle its load. One that has just come into a gripper sticks where it is. */
KERNEL(take_grips)
{
    Chunk chunk = buffers->chunks[work.task];
    int scene = buffers->cloth_ints[chunk.cloth].scene;
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        GLOBAL GripSum *sum = buffers->grip_sums + slot;
        int holder = (int)sum->holder;
        if ((Real)holder != *grip_plane(buffers, work, GRIP_HOLDER, slot)) {
            Vec3 anchor = zero3();
            if (holder > 0) {
                int finger = first_finger(buffers, gripper_at(scene, holder - 1));
                anchor = on_finger(buffers, work, buffers->colliders + finger, slot);
            }
            *grip_plane(buffers, work, GRIP_HOLDER, slot) = (Real)holder;
            *grip_plane(buffers, work, GRIP_ANCHOR, slot) = anchor.y;
            *grip_plane(buffers, work, GRIP_ANCHOR + 1, slot) = anchor.z;
        }
        *grip_plane(buffers, work, GRIP_LOAD, slot) = holder > 0 ? sum_take(sum->load) : 0;
        sum->holder = 0;
    }
}
