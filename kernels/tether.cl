/* Keeps each particle within a set distance of its nearest pin (Kim et al. 2012, "Long Range
 * Attachments"). */
#include "buffers.h"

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
        Point pin = gather_point(buffers, work, buffers->tether_slots + slot);
        Vec3 span = add(offset_from(load_point(buffers, work, slot), pin), move);
        Lane length = load(buffers->tether_lengths + slot);
        Lane excess = fused(-length, inverse_root(square(span)), spread(1));
        store3(moves, work.stride,
               choose3((length > 0) & (excess > 0), add_scaled(move, span, -excess), move));
    }
}
