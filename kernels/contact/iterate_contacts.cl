/* The contact solve's further Jacobi iterations, on the contacts that solve_contacts has stored. In
 * a long substep an impact goes through several layers, and an iteration passes it on by only one.
 * Normals and weights stay fixed, so these cost far less than the first.
 *
 * In a crush a particle is near a hundred others, and few of those contacts push. So each iteration
 * counts the active ones, and the next splits the mass among those. */
#include "kernels/colliders/force_sums.h"
#include "kernels/contact/impulse_sums.h"
#include "kernels/contact/warm_start.h"

/* With mass splitting, a factor under 2 converges if the counts cover the active contacts. */
#define OVER_RELAXATION REAL(1.8)
/* More contacts may be active in the next iteration. So the new split count is
 * 1 + SPLITS_EACH * active contacts,  and at least SPLITS_LEFT of the old one. */
#define SPLITS_EACH REAL(1.2)
#define SPLITS_LEFT REAL(0.25)

INLINE void keep_multipliers(const Buffers *buffers, Work work, int scene, GLOBAL const int *packs,
                             Lane excess)
{
    Real rate = buffers->scene_reals[scene].rate;
    LaneArray forces;
    store_private(forces.at, excess * (rate * rate));
    FOR_LANE_BITS (lane, lane_bits(excess > 0)) {
        keep_multiplier(buffers, work, owner_of(packs[lane], packs[MAX_LANES + lane]) / PACK_REALS,
                        (unsigned)packs[CONTACT_KEY * MAX_LANES + lane], forces.at[lane]);
    }
}

INLINE void relax_batch(const Buffers *buffers, Work work, GLOBAL ImpulseSum *sums, size_t first)
{
    GLOBAL Real *reals = buffers->contact_reals + TRIANGLE_AT(first, CONTACT_FIELDS, 0);
    GLOBAL const int *packs = buffers->contact_slots + TRIANGLE_AT(first, CONTACT_SLOT_FIELDS, 0);
    int scene = packs[CONTACT_SCENE * MAX_LANES];
    if (work.round >= buffers->scene_ints[scene].extra_iterations) {
        return;
    }
    Vec3 move = zero3();
    Lane inv_mass = splat(0);
    Lane free_weight = splat(0);
    Lane shared[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Record own = gather_ends(buffers->packs + 4 * PACK_MOVE, packs + k * MAX_LANES);
        Lane weight = load(reals + (CONTACT_WEIGHTS + k) * MAX_LANES);
        move = add_scaled(move, own.v, weight);
        inv_mass = vfma(vabs(weight), own.w, inv_mass);
        free_weight += or_zero(own.w > 0, vabs(weight));
        shared[k] = own.w;
    }
    inv_mass = contact_inverse_mass(inv_mass, free_weight);
    /* A negative impulse may take back the warm start, and no more. */
    Lane carried = load(reals + CONTACT_WARM_START * MAX_LANES);
    Impulse impulse = impulse_of(move, load3(reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES),
                                 load(reals + CONTACT_CLOSING * MAX_LANES),
                                 flush_tiny(carried * inv_mass * (-1 / OVER_RELAXATION)),
                                 load3(reals + CONTACT_SLIP * MAX_LANES, MAX_LANES),
                                 load(reals + CONTACT_FRICTION * MAX_LANES));
    Lane mass = or_zero(inv_mass > 0, inverse(inv_mass + TINY)) * OVER_RELAXATION;
    Lane added = flush_tiny(impulse.load * mass);
    Lane excess = flush_tiny(load(reals + CONTACT_EXCESS * MAX_LANES) + added);
    store(reals + CONTACT_WARM_START * MAX_LANES,
          flush_tiny(vmax(carried + vmin(added, splat(0)), splat(0))));
    store(reals + CONTACT_EXCESS * MAX_LANES, excess);
    if (work.round == buffers->scene_ints[scene].extra_iterations - 1) {
        keep_multipliers(buffers, work, scene, packs, excess);
    }
    Vec3 units = in_sum_units(impulse.move, buffers->scene_reals[scene].rate);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Lane ratio = load(reals + (CONTACT_RESPONSES + k) * MAX_LANES) * mass;
        Real values[LANES][4];
        Lane count = vabs(load(reals + (CONTACT_WEIGHTS + k) * MAX_LANES)) * SPLIT_SCALE;
        store_private_records(values[0], counting_from(0), record(scale(units, ratio), count));
        FOR_LANE_BITS (lane, lane_bits((impulse.load != 0) & (vabs(ratio) > MIN_FACTOR))) {
            add_words(sums[(unsigned)packs[k * MAX_LANES + lane] / PACK_REALS].words, values[lane]);
        }
    }
    for (int k = 0; k < 4 && measures_forces(buffers, scene); ++k) {
        Indices slots = indices_at(packs + k * MAX_LANES);
        for (int lane = 0; lane < LANES; ++lane) {
            slots.at[lane] /= PACK_REALS;
        }
        add_contact_forces(buffers, work.stride, scene, slots,
                           k == 0   ? shared[0]
                           : k == 1 ? shared[1]
                           : k == 2 ? shared[2]
                                    : shared[3],
                           load(reals + (CONTACT_WEIGHTS + k) * MAX_LANES) * mass, impulse.move,
                           load3(reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES));
    }
}

/* A chunk's `cloth` is its copy of the sums. In the GPU shape it is a part of all contacts. In the
 * CPU shape it takes the blocks that its copy stored. */
KERNEL(relax_contacts)
{
    Chunk chunk = buffers->chunks[work.task];
    GLOBAL ImpulseSum *sums = buffers->impulse_sums + chunk.cloth * work.stride;
    int total = (int)buffers->pair_capacity->contacts;
#if GPU_SHAPE
    FOR_PART (i, total, chunk) {
        relax_batch(buffers, work, sums, (size_t)i);
    }
#else
    for (int first = 0; first < total; first += CONTACT_BLOCK) {
        GLOBAL const int *head = contact_block_head(buffers, (size_t)first);
        int count = head[0] == chunk.cloth ? head[1] : 0;
        FOR_LANES (i, count) {
            relax_batch(buffers, work, sums, (size_t)first + (size_t)i);
        }
    }
#endif
}

KERNEL(add_relaxations)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (!has_contacts(buffers, work, cloth.scene) ||
        work.round >= buffers->scene_ints[cloth.scene].extra_iterations) {
        return;
    }
    Lane unit = splat(sum_unit(buffers, cloth.scene));
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Real totals[LANES][SUM_WORDS];
        Lane near = load(buffers->contact_history + HISTORY_SPLITS * work.stride + slot);
        if (any_lane(near > 0) && take_sums(buffers, work, slot, totals)) {
            GLOBAL Real *packs = buffers->packs + PACK_REALS * slot + 4 * PACK_MOVE;
            Record move = load_packs(packs, counting_from(0));
            Record sum = load_private_records(totals[0], sum_indices());
            Lane splits =
                vmin(vfma(sum.w, splat(SPLITS_EACH / SPLIT_SCALE), splat(1)), vmax(near, splat(1)));
            Lane inv_mass = vmax(load(buffers->inverse_mass + slot) * splits, move.w * SPLITS_LEFT);
            move = record(flush_tiny3(add_scaled(move.v, sum.v, unit)),
                          vselect(sum.w > 0, inv_mass, move.w));
            store_packs(packs, counting_from(0), move);
            store3(sprung_move(buffers, cloth) + slot, work.stride, move.v);
        }
    }
}
