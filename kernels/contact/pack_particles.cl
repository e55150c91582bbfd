/* Starts the contact solve: saves each particle's position for CCD, and packs what the solve reads
 * of it into one cache line. */
#include "kernels/contact/impulse_sums.h"
#include "kernels/contact/warm_start.h"

#define PACK_BYTES (sizeof(Real) * PACK_REALS)

KERNEL(pack_particles)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (ITEM == 0) {
        ATOMIC_SWAP(&buffers->pair_capacity->contacts, 0U);
    }
    if (is_idle(buffers, work, cloth.scene) ||
        is_fixed_mesh_collider(buffers, chunk.cloth) != is_rebuilding_pairs(work)) {
        return;
    }
    bool solves = is_rebuilding_pairs(work) || has_contacts(buffers, work, cloth.scene);
    GLOBAL const Real *lasts =
        overwrites_move(cloth) ? buffers->before + BEFORE_MOVE * work.stride : buffers->move;
    Point origin = point(splat3(buffers->bvh_reals[cloth.scene].origin), zero3());
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        store3(buffers->before + slot, work.stride, load3(buffers->position + slot, work.stride));
        if (!solves) {
            if (work.substep == 0) {
                clear_contact_history(buffers, work, slot);
            }
            continue;
        }
        if (i + PREFETCH_AHEAD < chunk.count) {
            PREFETCH(buffers->packs + PACK_REALS * (slot + PREFETCH_AHEAD), LANES * PACK_BYTES);
        }
        Lane inverse_mass = vmax(load(buffers->inverse_mass + slot), splat(0));
        Vec3 move = load3(sprung_move(buffers, cloth) + slot, work.stride);
        Vec3 last = load3(lasts + slot, work.stride);
        Lane splits =
            vmax(load(buffers->contact_history + HISTORY_SPLITS * work.stride + slot), splat(1));
        Lane tags = tags_of(buffers, cloth, slot);
        Mask is_warm = load(buffers->contact_history + HISTORY_WARM * work.stride + slot) > 0;
        const Record records[PACK_RECORDS] = {
            record(offset_from(load_point(buffers, work, slot), origin), inverse_mass * splits),
            record(move, inverse_mass), record(last, inverse_mass),
            record(load3(buffers->contact_history + slot, work.stride),
                   vselect(is_warm, -tags, tags))};
        UNROLL
        for (int k = 0; k < PACK_RECORDS; ++k) {
            store_packs(buffers->packs + PACK_REALS * slot + 4 * k, counting_from(0), records[k]);
        }
    }
}
