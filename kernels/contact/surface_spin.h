/* Surface velocity of rotating spheres and capsules. Their proxy is only the core, whose move
 * leaves out the rotation of the surface around it. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/ints.h"

INLINE Mask is_of_round_proxy(Indices slots, int first_slot)
{
    Ints own = ints_of(slots.at) - first_slot;
    return (own >= 0) & (own < MAX_LANES);
}

/* What that rotation adds to the move of each pair's first side, relative to the second. */
INLINE Vec3 surface_spin(const Buffers *buffers, int scene, const Indices *slots, Vec3 normal)
{
    GLOBAL const Bvh *bvh = buffers->bvhs + scene;
    Vec3 spin = zero3();
    for (int c = bvh->first_proxy; c < bvh->first_proxy + bvh->proxy_count; ++c) {
        GLOBAL const ClothInts *proxy = buffers->cloth_ints + c;
        GLOBAL const Collider *collider = buffers->colliders + proxy->collider;
        if (collider->is_driven != 0 && collider->radius > 0) {
            spin = vselect3(
                is_of_round_proxy(slots[0], proxy->first_slot) |
                    is_of_round_proxy(slots[1], proxy->first_slot),
                flush_tiny3(cross3(scale(normal, splat(collider->radius)), splat3(collider->turn))),
                spin);
        }
    }
    return spin;
}
