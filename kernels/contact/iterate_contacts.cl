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

/* LANES stored contacts, and what the stages of relax_group hand on. */
typedef struct Relaxed {
    GLOBAL Real *reals;
    GLOBAL const int *packs;
    int scene;
    Lane inverse_masses[4];
    Vec3 move;
    Lane inv_mass;
    Impulse impulse;
    Lane mass;
} Relaxed;

INLINE void gather_contacts(const Buffers *buffers, Relaxed *r)
{
    Vec3 move = zero3();
    Lane inv_mass = splat(0);
    Lane free_weight = splat(0);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Record own = gather_ends(buffers->packs + 4 * PACK_MOVE, r->packs + k * MAX_LANES);
        Lane weight = load(r->reals + (CONTACT_WEIGHTS + k) * MAX_LANES);
        move = add_scaled(move, own.v, weight);
        inv_mass = vfma(vabs(weight), own.w, inv_mass);
        free_weight += or_zero(own.w > 0, vabs(weight));
        r->inverse_masses[k] = own.w;
    }
    r->move = move;
    r->inv_mass = contact_inverse_mass(inv_mass, free_weight);
}

INLINE void find_relaxation(Relaxed *r)
{
    /* A negative impulse may take back the warm start, and no more. */
    Lane carried = load(r->reals + CONTACT_WARM_START * MAX_LANES);
    r->impulse = impulse_of(r->move, load3(r->reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES),
                            load(r->reals + CONTACT_CLOSING * MAX_LANES),
                            flush_tiny(carried * r->inv_mass * (-1 / OVER_RELAXATION)),
                            load3(r->reals + CONTACT_SLIP * MAX_LANES, MAX_LANES),
                            load(r->reals + CONTACT_FRICTION * MAX_LANES));
    r->mass = or_zero(r->inv_mass > 0, inverse(r->inv_mass + TINY)) * OVER_RELAXATION;
}

INLINE void update_multipliers(const Buffers *buffers, Work work, const Relaxed *r)
{
    GLOBAL Real *carried = r->reals + CONTACT_WARM_START * MAX_LANES;
    Lane added = flush_tiny(r->impulse.load * r->mass);
    Lane excess = flush_tiny(load(r->reals + CONTACT_EXCESS * MAX_LANES) + added);
    store(carried, flush_tiny(vmax(load(carried) + vmin(added, splat(0)), splat(0))));
    store(r->reals + CONTACT_EXCESS * MAX_LANES, excess);
    if (work.round == buffers->scene_ints[r->scene].extra_iterations - 1) {
        keep_multipliers(buffers, work, r->scene, r->packs, excess);
    }
}

INLINE void add_relaxation(const Buffers *buffers, GLOBAL ImpulseSum *sums, const Relaxed *r)
{
    Vec3 units = in_sum_units(r->impulse.move, buffers->scene_reals[r->scene].rate);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Lane ratio = load(r->reals + (CONTACT_RESPONSES + k) * MAX_LANES) * r->mass;
        Mask adds = (r->impulse.load != 0) & (vabs(ratio) > MIN_FACTOR);
        if (!any_lane(adds)) {
            continue;
        }
        Real values[LANES][4];
        Lane count = vabs(load(r->reals + (CONTACT_WEIGHTS + k) * MAX_LANES)) * SPLIT_SCALE;
        store_private_records(values[0], counting_from(0),
                              record(scale(units, or_zero(adds, ratio)), or_zero(adds, count)));
        UNROLL_FOR_SIMD
        for (int lane = 0; lane < LANES; ++lane) {
            add_words(sums[(unsigned)r->packs[k * MAX_LANES + lane] / PACK_REALS].words,
                      values[lane]);
        }
    }
}

INLINE void measure_relaxation(const Buffers *buffers, Work work, const Relaxed *r)
{
    for (int k = 0; k < 4 && measures_forces(buffers, r->scene); ++k) {
        Indices slots = indices_at(r->packs + k * MAX_LANES);
        for (int lane = 0; lane < LANES; ++lane) {
            slots.at[lane] /= PACK_REALS;
        }
        add_contact_forces(buffers, work.stride, r->scene, slots,
                           k == 0   ? r->inverse_masses[0]
                           : k == 1 ? r->inverse_masses[1]
                           : k == 2 ? r->inverse_masses[2]
                                    : r->inverse_masses[3],
                           load(r->reals + (CONTACT_WEIGHTS + k) * MAX_LANES) * r->mass,
                           r->impulse.move,
                           load3(r->reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES));
    }
}

/* Relaxes up to STAGED * LANES of the `left` contacts from `first` on. */
INLINE void relax_group(const Buffers *buffers, Work work, GLOBAL ImpulseSum *sums, size_t first,
                        int left)
{
    Relaxed group[STAGED];
    int count = 0;
    FOR_STAGE (b, left, LANES) {
        Relaxed *r = group + count;
        size_t at = first + (size_t)(b * LANES);
        r->reals = buffers->contact_reals + TRIANGLE_AT(at, CONTACT_FIELDS, 0);
        r->packs = buffers->contact_slots + TRIANGLE_AT(at, CONTACT_SLOT_FIELDS, 0);
        r->scene = r->packs[CONTACT_SCENE * MAX_LANES];
        if (work.round < buffers->scene_ints[r->scene].extra_iterations) {
            gather_contacts(buffers, r);
            ++count;
        }
    }
    if (count == 0) {
        return;
    }
    FOR_STAGE (b, count, 1) {
        find_relaxation(group + b);
    }
    FOR_STAGE (b, count, 1) {
        update_multipliers(buffers, work, group + b);
        add_relaxation(buffers, sums, group + b);
        measure_relaxation(buffers, work, group + b);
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
        relax_group(buffers, work, sums, (size_t)i, 1);
    }
#else
    for (int first = 0; first < total; first += CONTACT_BLOCK) {
        GLOBAL const int *head = contact_block_head(buffers, (size_t)first);
        int count = head[0] == chunk.cloth ? head[1] : 0;
        FOR_GROUPS (i, count) {
            relax_group(buffers, work, sums, (size_t)first + (size_t)i, count - i);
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
