/* Ends the contact solve's first iteration: applies each particle's summed impulses, and updates
 * its mass-splitting count for the next substep. */
#include "kernels/contact/impulse_sums.h"
#include "kernels/contact/warm_start.h"

/* A split count decays by this factor per substep, and only while it is over twice too high. A
 * count that followed a grazing pair would stiffen and soften the others, and cause jitter. */
#define SPLITS_KEPT REAL(0.99)

KERNEL(apply_impulses)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (!has_contacts(buffers, work, cloth.scene)) {
        return;
    }
    Real unit = sum_unit(buffers, cloth.scene);
    Indices indices = sum_indices();
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        GLOBAL Real *splits = buffers->contact_history + HISTORY_SPLITS * work.stride + slot;
        for (int copy = 0; i + PREFETCH_AHEAD < chunk.count && copy < buffers->bvhs[0].copies;
             ++copy) {
            PREFETCH(buffers->impulse_sums + copy * work.stride + slot + PREFETCH_AHEAD,
                     LANES * sizeof(ImpulseSum));
        }
        clear_multipliers(buffers, work, slot);
        Real totals[LANES][SUM_WORDS];
        if (!take_sums(buffers, work, slot, totals)) {
            if (any_lane(load(splits) > 0)) {
                clear_contact_history(buffers, work, slot);
            }
            continue;
        }
        Record move = load_private_records(totals[0], indices);
        Record stuck = load_private_records(totals[0] + SUM_STATIC_SLIP, indices);
        /* Contacts that the split count missed would overshoot together. Scaling them down here
         * does not conserve momentum, so it is done only against pins and mesh colliders. */
        Lane counted = vmax(load(splits), splat(1)) * (REAL(1.05) * SPLIT_SCALE);
        Lane gain = vselect(stuck.w > counted, counted * inverse(stuck.w + 1), splat(1)) * unit;
        GLOBAL Real *moves = sprung_move(buffers, cloth) + slot;
        Vec3 solved_move = flush_tiny3(add_scaled(load3(moves, work.stride), move.v, gain));
        store3(moves, work.stride, solved_move);
        store3(
            buffers->contact_history + slot, work.stride,
            vselect3(move.w > 0,
                     add_scaled(load3(buffers->contact_history + slot, work.stride), stuck.v, gain),
                     zero3()));
        Lane count = move.w * (1 / SPLIT_SCALE);
        Lane kept = vmin(load(splits), vmax(load(splits) * SPLITS_KEPT, count + count));
        store(splits, or_zero(move.w > 0, vmax(count, kept)));
        if (buffers->scene_ints[cloth.scene].extra_iterations != 0) {
            GLOBAL Real *packs = buffers->packs + PACK_REALS * slot + 4 * PACK_MOVE;
            Lane inverse_mass = load_packs(packs, counting_from(0)).w;
            store_packs(packs, counting_from(0),
                        record(solved_move, inverse_mass * vmax(load(splits), splat(1))));
        }
    }
}
