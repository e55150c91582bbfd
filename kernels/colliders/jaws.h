/* Finds a particle's jaws: the two colliders that it lies between, as in a vice. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/colliders/response.h"

/* Two normals oppose each other if their cosine is under this. */
#define OPPOSED REAL(-0.5)

/* A collider's surface near a particle at the end of its step; a zero normal means none. */
typedef struct Jaw {
    Vec3 normal;
    Vec3 move;
    Lane gap;
    Lane friction;
    Lane is_driven;
    Lane collider; /* its index for cloth_collider */
} Jaw;

INLINE Jaw select_jaw(Mask mask, Jaw yes, Jaw no)
{
    Jaw jaw = {vselect3(mask, yes.normal, no.normal),
               vselect3(mask, yes.move, no.move),
               vselect(mask, yes.gap, no.gap),
               vselect(mask, yes.friction, no.friction),
               vselect(mask, yes.is_driven, no.is_driven),
               vselect(mask, yes.collider, no.collider)};
    return jaw;
}

INLINE Jaw jaw_of(GLOBAL const Collider *collider, int c, GLOBAL const ClothReals *material,
                  Vec3 from_center, Surface s)
{
    Jaw jaw = {
        s.normal,
        add(collider_move(collider, from_center), collider_curve(collider, from_center, s.normal)),
        s.gap,
        splat(material->sqrt_friction * collider->sqrt_friction),
        splat(collider->is_driven),
        splat((Real)c)};
    return jaw;
}

/* Of the analytic colliders that a step ends on, the two whose normals are most opposed. */
INLINE void find_jaws(const Buffers *buffers, int cloth, Point p, Vec3 step, Jaw *jaws)
{
    int scene = buffers->cloth_ints[cloth].scene;
    SceneInts ints = buffers->scene_ints[scene];
    GLOBAL const ClothReals *material = buffers->cloth_reals + cloth;
    const Jaw none = {zero3(), zero3(), splat(0), splat(0), splat(0), splat(0)};
    jaws[0] = jaws[1] = none;
    for (int c = 0; c < ints.collider_count + ints.table_part_count; ++c) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(ints, c);
        if (collider->shape == SHAPE_MESH) {
            continue;
        }
        Vec3 from_center = offset_from(p, collider_center(collider));
        Surface s = collider_surface(
            collider, add(from_center, sub(step, collider_move(collider, from_center))));
        s = surface(flush_tiny3(s.normal),
                    without_noise(s.gap - material->radius, gap_noise(from_center)));
        /* Pair it with the jaw that it opposes more, if that beats the present pair. */
        Lane with_first = flush_tiny(dot3(jaws[0].normal, s.normal));
        Lane with_second = flush_tiny(dot3(jaws[1].normal, s.normal));
        Mask is_empty = square(jaws[0].normal) < REAL(0.5);
        Mask joins = (s.gap < buffers->scene_reals[scene].ease) &
                     (is_empty | (vmin(with_first, with_second) <
                                  flush_tiny(dot3(jaws[0].normal, jaws[1].normal))));
        jaws[0] = select_jaw(joins & (is_empty | (with_second < with_first)), jaws[1], jaws[0]);
        jaws[1] = select_jaw(joins, jaw_of(collider, c, material, from_center, s), jaws[1]);
    }
}
