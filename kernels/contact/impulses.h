/* Keeps cloth a thickness from cloth and from hulls, with friction.
 *
 * Every couple works out its impulse from the same moves, each on a share of its particles' masses,
 * and adds it to their sums. It stops an approach, and pushes back like a spring that stiffens with
 * depth. The shares were counted in earlier substeps, when the couples were already near.
 *
 * One such pass leaves a slow creep, which static friction must not. So each particle adds up the
 * slip of its couples that stick, and friction undoes that as well. */
#pragma once

#include "kernels/colliders/force_sums.h"
#include "kernels/contact/impulse_sums.h"
#include "kernels/contact/surface_spin.h"
#include "kernels/contact/warm_start.h"
#include "kernels/math/ints.h"

/* The shares of a depth that a substep undoes: at first, and more at the whole thickness. */
#define SOFT_BIAS REAL(0.2)
#define DEEP_BIAS REAL(0.6)
#define STUCK_BIAS REAL(0.5)
/* m/s. In an overloaded scene, the push fades as the sides part, and is gone at this speed (Hunt
 * and Crossley). Else a ball, which the particles are too light to damp, would bounce on layers. */
#define REBOUND_SPEED REAL(0.1)
/* A push that faded at a speed this many times less than its own would set the cloth shaking. */
#define MOST_FADING 15
/* Couples that close by their thickness in a substep come in crowds, too soon to have been counted.
 * Between two free sides they take this many more shares, times the square of the thicknesses that
 * they close by, and leave the rest to later rounds. */
#define HASTY_SHARES 5
#define MOST_HASTE 3

/* A couple that is near, as it waits for others to fill the lanes. */
enum {
    NEAR_WEIGHTS = 0,
    NEAR_NORMAL = 4,
    NEAR_MOVE = 7, /* of its first side, relative to the second */
    NEAR_GAP = 10,
    NEAR_PER_THICKNESS = 11,
    NEAR_COUNT = 12, /* how much it counts as near, up to 1 */
    NEAR_GIVE = 13,
    NEAR_FRICTION = 14,
    NEAR_FIELDS = 15
};

typedef struct NearQueue {
    Real reals[NEAR_FIELDS][2 * LANES];
    int slots[4][2 * LANES];
    int count;
    unsigned kept; /* where the next contacts go, unless that is the end of a block */
} NearQueue;

/* Some of them. Lanes past the last are zero, with the slots of the first. */
typedef struct Contacts {
    Lane fields[NEAR_FIELDS];
    Indices slots[4];
    Lane inverse_masses[4];
    Vec3 last;
    Vec3 stuck;
    Lane tags[4];
    Indices keys;
    Mask is_anchored; /* One side is a hull or a pin. */
    Lane carried;     /* the impulse that it starts from */
} Contacts;

INLINE Vec3 near_vector(const Contacts *contacts, int field)
{
    return vec3(contacts->fields[field], contacts->fields[field + 1], contacts->fields[field + 2]);
}

INLINE void take_contacts(const Buffers *buffers, NearQueue *queue, Contacts *contacts)
{
    Mask exists = ints_from(0) < queue->count;
    queue->count = queue->count > LANES ? queue->count - LANES : 0;
    UNROLL
    for (int f = 0; f < NEAR_FIELDS; ++f) {
        contacts->fields[f] = or_zero(exists, load_private(queue->reals[f]));
        store_private(queue->reals[f], load_private(queue->reals[f] + LANES));
    }
    contacts->last = contacts->stuck = zero3();
    UNROLL
    for (int k = 0; k < 4; ++k) {
        contacts->slots[k] = indices_of(
            choose_ints(exists, ints_of(queue->slots[k]), spread_int(queue->slots[k][0])));
        store_ints(queue->slots[k], ints_of(queue->slots[k] + LANES));
        Record last = load_packs(buffers->packs + 4 * PACK_LAST, contacts->slots[k]);
        Record stuck = load_packs(buffers->packs + 4 * PACK_STUCK, contacts->slots[k]);
        contacts->last = add_scaled(contacts->last, last.v, contacts->fields[NEAR_WEIGHTS + k]);
        contacts->stuck = add_scaled(contacts->stuck, stuck.v, contacts->fields[NEAR_WEIGHTS + k]);
        contacts->inverse_masses[k] = last.w;
        contacts->tags[k] = stuck.w;
    }
    Lane haste = least(magnitude(settle(dot3(contacts->last, near_vector(contacts, NEAR_NORMAL)))) *
                           contacts->fields[NEAR_PER_THICKNESS],
                       spread(MOST_HASTE));
    contacts->is_anchored = least(contacts->inverse_masses[0], contacts->inverse_masses[1]) == 0;
    contacts->fields[NEAR_GIVE] *= fused(or_zero(contacts->is_anchored == 0, settle(haste * haste)),
                                         spread(HASTY_SHARES), spread(1));
}

INLINE void warm_start(const Buffers *buffers, int scene, Contacts *contacts)
{
    Numbers tags[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store_private(tags[k].at, magnitude(contacts->tags[k]));
    }
    for (int lane = 0; lane < LANES; ++lane) {
        contacts->keys.at[lane] = (int)key_of(tags, lane);
    }
    unsigned bits = lane_bits(least(contacts->tags[0], contacts->tags[1]) < 0);
    if (bits == 0) {
        return;
    }
    Numbers forces;
    store_private(forces.at, spread(0));
    FOR_BITS (lane, bits) {
        int owner = owner_of(contacts->slots[0].at[lane], contacts->slots[1].at[lane]);
        forces.at[lane] = find_multiplier(buffers, owner, (unsigned)contacts->keys.at[lane]);
    }
    Lane step = inverse(spread(buffers->scene_reals[scene].rate));
    Lane depth = -contacts->fields[NEAR_GAP] * contacts->fields[NEAR_PER_THICKNESS];
    Lane share =
        least(most(settle(depth) * (1 / CARRYING_DEPTH), spread(0)), spread(CARRIED_SHARE));
    contacts->carried = settle(settle(load_private(forces.at) * (step * share)) * step);
}

/* What they do. A particle's part of the vectors is its weight times its inverse mass, times
 * `mass`. */
typedef struct Press {
    Vec3 move;
    Vec3 stuck;
    Lane mass;
    Lane load;
    Lane closing; /* the approach that is allowed */
    Vec3 slip;    /* what friction would undo, besides the move */
} Press;

INLINE Press press_of(GLOBAL const SceneReals *scene, const Contacts *contacts, Vec3 spin)
{
    Vec3 normal = near_vector(contacts, NEAR_NORMAL);
    Vec3 move = near_vector(contacts, NEAR_MOVE);
    Lane gap = contacts->fields[NEAR_GAP];
    Lane depth = -gap * contacts->fields[NEAR_PER_THICKNESS];
    Lane closing =
        gap * choose(gap > 0, spread(1), fused(depth, spread(DEEP_BIAS), spread(SOFT_BIAS)));
    if (scene->ticks < 1) {
        Lane parting = most(settle(dot3(contacts->last, normal)), spread(0));
        Lane fading = most(magnitude(closing) * (REAL(1.0) / MOST_FADING),
                           inverse(spread(scene->rate)) * REBOUND_SPEED);
        Lane kept = most(fused(-parting, inverse(fading), spread(1)), spread(0));
        closing = choose(gap > 0, closing, closing * kept);
    }
    Vec3 stuck = across(contacts->stuck, normal);
    Vec3 slip = add(across(contacts->last, normal), spin);
    Vec3 undone = add(scale(add(stuck, slip), spread(STUCK_BIAS)), spin);
    Lane give = contacts->fields[NEAR_GIVE];
    Impulse impulse = impulse_of(move, normal, closing, settle(contacts->carried * give), undone,
                                 contacts->fields[NEAR_FRICTION]);
    /* Adding up a slip that friction cannot stop would later drag the cloth back. */
    Mask adds_up = impulse.sticks | ((impulse.load > 0) & (dot3(slip, stuck) < -TINY));
    Press press = {impulse.move,
                   choose3(adds_up, slip, zero3()),
                   or_zero(give > 0, inverse(give + TINY)),
                   impulse.load,
                   closing,
                   undone};
    return press;
}

INLINE void add_to_sums(GLOBAL PressSum *sums, const Contacts *contacts, const Press *press,
                        Real rate)
{
    Real values[LANES][SUM_WORDS];
    Real factors[LANES][SUM_WORDS];
    Indices places = sum_places();
    store_private_records(
        values[0], places,
        record(in_sum_units(press->move, rate), contacts->fields[NEAR_COUNT] * SHARE_SCALE));
    store_private_records(
        values[0] + SUM_STUCK, places,
        record(in_sum_units(press->stuck, rate),
               or_zero(contacts->is_anchored & (press->load > 0), spread(SHARE_SCALE))));
    for (int k = 0; k < 4; ++k) {
        Lane weight = contacts->fields[NEAR_WEIGHTS + k];
        Lane part = weight * (contacts->inverse_masses[k] * press->mass);
        Record factor = record(vec3(part, part, part), magnitude(weight));
        store_private_records(factors[0], places, factor);
        store_private_records(factors[0] + SUM_STUCK, places, factor);
        FOR_BITS (lane, lane_bits(magnitude(part) > LEAST_PART)) {
            int slot = contacts->slots[k].at[lane];
            for (int word = 0; word < SUM_WORDS; ++word) {
                add_to_own(sums[slot].words + word,
                           (unsigned)(int)(values[lane][word] * factors[lane][word]));
            }
        }
    }
}

/* Returns the place for a lane's worth of contacts. */
INLINE size_t take_contact_room(const Buffers *buffers, NearQueue *queue, int copy)
{
    if (GPU_SHAPE) {
        return ATOMIC_ADD(&buffers->couple_room->contacts, (unsigned)LANES);
    }
    if (queue->kept % CONTACT_BLOCK == 0) {
        queue->kept = ATOMIC_ADD(&buffers->couple_room->contacts, (unsigned)CONTACT_BLOCK);
    }
    size_t first = queue->kept;
    queue->kept += LANES;
    GLOBAL int *head = contact_block_head(buffers, first - first % CONTACT_BLOCK);
    head[0] = copy;
    head[1] = (int)(first % CONTACT_BLOCK) + LANES;
    return first;
}

/* For the rounds to come. A particle that a couple did not count as near gets no part in it. */
INLINE void keep_contacts(const Buffers *buffers, int scene, size_t first, const Contacts *contacts,
                          const Press *press)
{
    GLOBAL Real *reals = buffers->contact_reals + TRIANGLE_AT(first, CONTACT_FIELDS, 0);
    GLOBAL int *slots = buffers->contact_slots + TRIANGLE_AT(first, CONTACT_SLOT_FIELDS, 0);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        Lane weight = contacts->fields[NEAR_WEIGHTS + k];
        Lane inverse_mass = contacts->inverse_masses[k];
        Mask counts = (contacts->fields[NEAR_COUNT] * SHARE_SCALE * magnitude(weight) >= 1) &
                      (magnitude(weight * (inverse_mass * press->mass)) > LEAST_PART);
        store(reals + (CONTACT_WEIGHTS + k) * MAX_LANES, settle(weight));
        store(reals + (CONTACT_PARTS + k) * MAX_LANES, or_zero(counts, weight * inverse_mass));
        store_global_ints(slots + k * MAX_LANES, ints_of(contacts->slots[k].at) * PACK_REALS);
    }
    slots[CONTACT_SCENE * MAX_LANES] = scene;
    store_global_ints(slots + CONTACT_KEY * MAX_LANES, ints_of(contacts->keys.at));
    store3(reals + CONTACT_NORMAL * MAX_LANES, MAX_LANES, near_vector(contacts, NEAR_NORMAL));
    store(reals + CONTACT_CLOSING * MAX_LANES, settle(press->closing));
    store3(reals + CONTACT_SLIP * MAX_LANES, MAX_LANES, press->slip);
    store(reals + CONTACT_FRICTION * MAX_LANES, contacts->fields[NEAR_FRICTION]);
    Lane light = inverse(contacts->fields[NEAR_PER_THICKNESS] + TINY) * LIGHT_LOAD;
    store(reals + CONTACT_CARRIED * MAX_LANES, contacts->carried);
    store(reals + CONTACT_EXCESS * MAX_LANES, settle((press->load - light) * press->mass));
}

APART void press_some(const Buffers *buffers, Work work, int scene, NearQueue *queue, int copy)
{
    Contacts contacts;
    take_contacts(buffers, queue, &contacts);
    bool relaxes = buffers->scene_ints[scene].relaxes != 0;
    contacts.carried = spread(0);
    if (relaxes) {
        warm_start(buffers, scene, &contacts);
    }
    const Press press =
        press_of(buffers->scene_reals + scene, &contacts,
                 surface_spin(buffers, scene, contacts.slots, near_vector(&contacts, NEAR_NORMAL)));
    if (relaxes) {
        keep_contacts(buffers, scene, take_contact_room(buffers, queue, copy), &contacts, &press);
    }
    add_to_sums(buffers->press_sums + copy * work.stride, &contacts, &press,
                buffers->scene_reals[scene].rate);
    for (int k = 0; k < 4 && measures_forces(buffers, scene); ++k) {
        note_forces_if_pinned(buffers, scene, contacts.slots[k], LANES, contacts.inverse_masses[k],
                              scale(press.move, contacts.fields[NEAR_WEIGHTS + k] * press.mass));
    }
}
