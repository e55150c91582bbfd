/* The contact solve's first iteration, which keeps cloth a thickness from cloth and from mesh
 * colliders.
 *
 * It is Jacobi with mass splitting (Tonge et al. 2012): every contact finds its impulse from the
 * same moves, with each particle's inverse mass multiplied by its count of contacts. Contacts are
 * speculative, so the counts come from earlier substeps, when the pairs were already near. An
 * impulse stops the approach, and pushes out by a Baumgarte term that stiffens with depth.
 *
 * One iteration leaves a slow creep, which static friction must not have. So each particle
 * accumulates the slip of its sticking contacts, and friction undoes that too. */
#pragma once

#include "kernels/colliders/force_sums.h"
#include "kernels/contact/impulse_sums.h"
#include "kernels/contact/surface_spin.h"
#include "kernels/contact/warm_start.h"
#include "kernels/math/ints.h"

/* Baumgarte factors: SOFT_BIAS + DEEP_BIAS * depth / thickness for depth, and one for slip. */
#define SOFT_BIAS REAL(0.2)
#define DEEP_BIAS REAL(0.6)
#define STATIC_SLIP_BIAS REAL(0.5)
/* m/s. Under overload the push-out fades as the sides separate, to zero at this speed (Hunt and
 * Crossley). Otherwise a ball, which light particles cannot damp, would bounce on layers. */
#define REBOUND_SPEED REAL(0.1)
/* The fade takes at least 1 / MAX_FADING of the push-out's own speed, or the cloth would shake. */
#define MAX_FADING 15
/* Pairs that close by a thickness per substep arrive in large numbers, too soon to be counted.
 * Between two free sides the inverse mass is scaled by  1 + IMPACT_SPLITS * x^2,  with x the normal
 * move in thicknesses, up to MAX_IMPACT. Later iterations do the rest. */
#define IMPACT_SPLITS 5
#define MAX_IMPACT 3

/* The fields of a near pair, queued until there are enough to fill the lanes. */
enum {
    NEAR_WEIGHTS = 0,
    NEAR_NORMAL = 4,
    NEAR_MOVE = 7, /* of its first side, relative to the second */
    NEAR_GAP = 10,
    NEAR_PER_THICKNESS = 11,
    NEAR_COUNT = 12, /* its weight in the split counts, 0 to 1 */
    NEAR_INVERSE_MASS = 13,
    NEAR_FRICTION = 14,
    NEAR_FIELDS = 15
};

typedef struct NearQueue {
    Real reals[NEAR_FIELDS][(STAGED + 1) * LANES];
    int slots[4][(STAGED + 1) * LANES];
    int count;
    unsigned kept; /* where the next contacts are stored, unless that ends a block */
} NearQueue;

/* LANES contacts. Lanes past the last are zero, with the slots of the first. */
typedef struct Contacts {
    Lane fields[NEAR_FIELDS];
    Indices slots[4];
    Lane inverse_masses[4];
    Vec3 last;
    Vec3 stuck;
    Lane tags[4];
    Indices keys;
    Mask is_anchored; /* One side is a mesh collider or a pin. */
    Lane carried;     /* the warm-start impulse */
} Contacts;

INLINE Vec3 near_vector(const Contacts *contacts, int field)
{
    return vec3(contacts->fields[field], contacts->fields[field + 1], contacts->fields[field + 2]);
}

INLINE void take_contacts(const Buffers *buffers, NearQueue *queue, Contacts *contacts)
{
    Mask exists = ints_from(0) < queue->count;
    queue->count = queue->count > LANES ? queue->count - LANES : 0;
    int first = LANES > 1 ? queue->count : 0;
    UNROLL
    for (int f = 0; f < NEAR_FIELDS; ++f) {
        contacts->fields[f] = or_zero(exists, load_private(queue->reals[f] + first));
    }
    contacts->last = contacts->stuck = zero3();
    UNROLL
    for (int k = 0; k < 4; ++k) {
        const int *slots = queue->slots[k] + first;
        contacts->slots[k] = indices_of(vselect_ints(exists, ints_of(slots), splat_int(slots[0])));
        Record last = load_packs(buffers->packs + 4 * PACK_LAST_MOVE, contacts->slots[k]);
        Record stuck = load_packs(buffers->packs + 4 * PACK_STATIC_SLIP, contacts->slots[k]);
        contacts->last = add_scaled(contacts->last, last.v, contacts->fields[NEAR_WEIGHTS + k]);
        contacts->stuck = add_scaled(contacts->stuck, stuck.v, contacts->fields[NEAR_WEIGHTS + k]);
        contacts->inverse_masses[k] = last.w;
        contacts->tags[k] = stuck.w;
    }
    Lane impact = vmin(vabs(flush_tiny(dot3(contacts->last, near_vector(contacts, NEAR_NORMAL)))) *
                           contacts->fields[NEAR_PER_THICKNESS],
                       splat(MAX_IMPACT));
    contacts->is_anchored = vmin(contacts->inverse_masses[0], contacts->inverse_masses[1]) == 0;
    contacts->fields[NEAR_INVERSE_MASS] *=
        vfma(or_zero(contacts->is_anchored == 0, flush_tiny(impact * impact)), splat(IMPACT_SPLITS),
             splat(1));
}

INLINE void warm_start(const Buffers *buffers, int scene, Contacts *contacts)
{
    LaneArray tags[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store_private(tags[k].at, vabs(contacts->tags[k]));
    }
    for (int lane = 0; lane < LANES; ++lane) {
        contacts->keys.at[lane] = (int)key_of(tags, lane);
    }
    unsigned bits = lane_bits(vmin(contacts->tags[0], contacts->tags[1]) < 0);
    if (bits == 0) {
        return;
    }
    LaneArray forces;
    store_private(forces.at, splat(0));
    FOR_LANE_BITS (lane, bits) {
        int owner = owner_of(contacts->slots[0].at[lane], contacts->slots[1].at[lane]);
        forces.at[lane] = find_multiplier(buffers, owner, (unsigned)contacts->keys.at[lane]);
    }
    Lane step = inverse(splat(buffers->scene_reals[scene].rate));
    Lane depth = -contacts->fields[NEAR_GAP] * contacts->fields[NEAR_PER_THICKNESS];
    Lane fraction =
        vmin(vmax(flush_tiny(depth) * (1 / WARM_START_DEPTH), splat(0)), splat(WARM_START_FACTOR));
    contacts->carried = flush_tiny(flush_tiny(load_private(forces.at) * (step * fraction)) * step);
}

/* A particle's move changes by these vectors times its weight, its inverse mass and `mass`. */
typedef struct ContactImpulse {
    Vec3 move;
    Vec3 stuck;
    Lane mass;
    Lane load;
    Lane closing; /* the approach that is allowed */
    Vec3 slip;    /* slip that friction should undo, besides the move */
} ContactImpulse;

INLINE ContactImpulse contact_impulse(GLOBAL const SceneReals *scene, const Contacts *contacts,
                                      Vec3 spin)
{
    Vec3 normal = near_vector(contacts, NEAR_NORMAL);
    Vec3 move = near_vector(contacts, NEAR_MOVE);
    Lane gap = contacts->fields[NEAR_GAP];
    Lane depth = -gap * contacts->fields[NEAR_PER_THICKNESS];
    Lane closing =
        gap * vselect(gap > 0, splat(1), vfma(depth, splat(DEEP_BIAS), splat(SOFT_BIAS)));
    if (scene->ticks < 1) {
        Lane separating = vmax(flush_tiny(dot3(contacts->last, normal)), splat(0));
        Lane fading = vmax(vabs(closing) * (REAL(1.0) / MAX_FADING),
                           inverse(splat(scene->rate)) * REBOUND_SPEED);
        Lane kept = vmax(vfma(-separating, inverse(fading), splat(1)), splat(0));
        closing = vselect(gap > 0, closing, closing * kept);
    }
    Vec3 stuck = tangential(contacts->stuck, normal);
    Vec3 slip = add(tangential(contacts->last, normal), spin);
    Vec3 undone = add(scale(add(stuck, slip), splat(STATIC_SLIP_BIAS)), spin);
    Lane inv_mass = contacts->fields[NEAR_INVERSE_MASS];
    Impulse impulse = impulse_of(move, normal, closing, flush_tiny(contacts->carried * inv_mass),
                                 undone, contacts->fields[NEAR_FRICTION]);
    /* Accumulating a slip that friction cannot stop would later drag the cloth back. */
    Mask adds_up = impulse.sticks | ((impulse.load > 0) & (dot3(slip, stuck) < -TINY));
    ContactImpulse result = {impulse.move,
                             vselect3(adds_up, slip, zero3()),
                             or_zero(inv_mass > 0, inverse(inv_mass + TINY)),
                             impulse.load,
                             closing,
                             undone};
    return result;
}

INLINE void add_to_sums(GLOBAL ImpulseSum *sums, const Contacts *contacts,
                        const ContactImpulse *result, Real rate)
{
    Real moves[LANES][4];
    Real slips[LANES][4];
    store_private_records(
        moves[0], counting_from(0),
        record(in_sum_units(result->move, rate), contacts->fields[NEAR_COUNT] * SPLIT_SCALE));
    store_private_records(
        slips[0], counting_from(0),
        record(in_sum_units(result->stuck, rate),
               or_zero(contacts->is_anchored & (result->load > 0), splat(SPLIT_SCALE))));
    UNROLL_FOR_GPU
    for (int k = 0; k < 4; ++k) {
        Lane weight = contacts->fields[NEAR_WEIGHTS + k];
        Lane ratio = weight * (contacts->inverse_masses[k] * result->mass);
        Mask adds = vabs(ratio) > MIN_FACTOR;
        if (!any_lane(adds)) {
            continue;
        }
        LaneArray ratios;
        LaneArray shares;
        store_private(ratios.at, or_zero(adds, ratio));
        store_private(shares.at, or_zero(adds, vabs(weight)));
        for (int lane = 0; lane < LANES; ++lane) {
            add_share(sums + contacts->slots[k].at[lane], moves[lane], slips[lane], ratios.at[lane],
                      shares.at[lane]);
        }
    }
}

/* Returns the index at which to store LANES contacts. */
INLINE size_t allocate_contacts(const Buffers *buffers, NearQueue *queue, int copy)
{
    if (GPU_SHAPE) {
        return ATOMIC_ADD(&buffers->pair_capacity->contacts, (unsigned)LANES);
    }
    if (queue->kept % CONTACT_BLOCK == 0) {
        queue->kept = ATOMIC_ADD(&buffers->pair_capacity->contacts, (unsigned)CONTACT_BLOCK);
    }
    size_t first = queue->kept;
    queue->kept += LANES;
    GLOBAL int *head = contact_block_head(buffers, first - first % CONTACT_BLOCK);
    head[0] = copy;
    head[1] = (int)(first % CONTACT_BLOCK) + LANES;
    return first;
}

/* Stores contacts for iterate_contacts.cl. A particle whose split count leaves one out gets no part
 * of it. */
INLINE void keep_contacts(const Buffers *buffers, int scene, size_t first, const Contacts *contacts,
                          const ContactImpulse *result)
{
    GLOBAL Real *reals = buffers->contact_reals + TRIANGLE_AT(first, CONTACT_FIELDS, 0);
    GLOBAL int *slots = buffers->contact_slots + TRIANGLE_AT(first, CONTACT_SLOT_FIELDS, 0);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Lane weight = contacts->fields[NEAR_WEIGHTS + k];
        Lane inverse_mass = contacts->inverse_masses[k];
        Mask counts = (contacts->fields[NEAR_COUNT] * SPLIT_SCALE * vabs(weight) >= 1) &
                      (vabs(weight * (inverse_mass * result->mass)) > MIN_FACTOR);
        store(reals + (CONTACT_WEIGHTS + k) * MAX_LANES, flush_tiny(weight));
        store(reals + (CONTACT_RESPONSES + k) * MAX_LANES, or_zero(counts, weight * inverse_mass));
        store_global_ints(slots + k * MAX_LANES, ints_of(contacts->slots[k].at) * PACK_REALS);
    }
    slots[CONTACT_SCENE * MAX_LANES] = scene;
    store_global_ints(slots + CONTACT_KEY * MAX_LANES, ints_of(contacts->keys.at));
    store3(reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES, near_vector(contacts, NEAR_NORMAL));
    store(reals + CONTACT_CLOSING * MAX_LANES, flush_tiny(result->closing));
    store3(reals + CONTACT_SLIP * MAX_LANES, MAX_LANES, result->slip);
    store(reals + CONTACT_FRICTION * MAX_LANES, contacts->fields[NEAR_FRICTION]);
    Lane light = inverse(contacts->fields[NEAR_PER_THICKNESS] + TINY) * LIGHT_LOAD;
    store(reals + CONTACT_WARM_START * MAX_LANES, contacts->carried);
    store(reals + CONTACT_EXCESS * MAX_LANES, flush_tiny((result->load - light) * result->mass));
}

OUT_OF_LINE void solve_batch(const Buffers *buffers, Work work, int scene, NearQueue *queue,
                             int copy)
{
    Contacts contacts;
    take_contacts(buffers, queue, &contacts);
    bool extra_iterations = buffers->scene_ints[scene].extra_iterations != 0;
    contacts.carried = splat(0);
    contacts.keys = counting_from(0);
    if (extra_iterations) {
        warm_start(buffers, scene, &contacts);
    }
    const ContactImpulse result = contact_impulse(
        buffers->scene_reals + scene, &contacts,
        surface_spin(buffers, scene, contacts.slots, near_vector(&contacts, NEAR_NORMAL)));
    if (extra_iterations) {
        keep_contacts(buffers, scene, allocate_contacts(buffers, queue, copy), &contacts, &result);
    }
    add_to_sums(buffers->impulse_sums + copy * work.stride, &contacts, &result,
                buffers->scene_reals[scene].rate);
    if (!measures_forces(buffers, scene)) {
        return;
    }
    UNROLL_FOR_GPU
    for (int k = 0; k < 4; ++k) {
        add_contact_forces(buffers, work.stride, scene, contacts.slots[k],
                           contacts.inverse_masses[k],
                           contacts.fields[NEAR_WEIGHTS + k] * result.mass, result.move,
                           near_vector(&contacts, NEAR_NORMAL));
    }
}
