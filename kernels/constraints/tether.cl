/* Keeps each particle within a set distance of its nearest pin (Kim et al. 2012, "Long Range
 * Attachments"), for as long as that pin holds. */
#include "kernels/colliders/force_sums.h"

KERNEL(tether)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (is_idle(buffers, work, cloth.scene)) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        GLOBAL Real *moves = sprung_move(buffers, cloth) + slot;
        Vec3 move = load3(moves, work.stride);
        GLOBAL const int *pins = buffers->tether_slots + slot;
        Lane inverse_mass = load(buffers->inverse_mass + slot);
        Lane length = load(buffers->tether_lengths + slot);
        Mask is_tethered =
            (length > 0) & (inverse_mass > 0) & (gather(buffers->inverse_mass, pins) == 0);
        if (!any_lane(is_tethered)) {
            continue;
        }
        Vec3 rel_move = sub(move, gather3(buffers->next, work.stride, pins));
        Vec3 span =
            add(offset_from(load_point(buffers, work, slot), gather_point(buffers, work, pins)),
                rel_move);
        Lane excess = vfma(-length, vrsqrt(square(span)), splat(1));
        Mask is_taut = is_tethered & (excess > 0);
        if (!any_lane(is_taut)) {
            continue;
        }
        store3(moves, work.stride, vselect3(is_taut, add_scaled(move, span, -excess), move));
        if (measures_forces(buffers, cloth.scene)) {
            add_pin_forces(buffers, work.stride, cloth.scene, indices_at(pins), LANES,
                           vselect3(is_taut, scale(span, excess * inverse(inverse_mass)), zero3()));
        }
    }
}
