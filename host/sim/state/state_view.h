/* A view of a buffer in canonical order: item by item as the scenes give them, whatever the layout
 * in memory. The state hash, checkpoints and `compare` read buffers through it.
 *
 * Particles are ordered as follows: the vertices, then a spare for each corner of tearable cloth,
 * then the vertices of mesh colliders. */
#pragma once

#include "sim/state/world.h"

#define ALL_SCENES SIZE_MAX

/* Fills world->torn_corners. Call it before the model's buffers are moved to the back end. */
BaizeStatus torn_corners_create(BaizeWorld *world, BaizeError *error);
/* The order of one scene, or of ALL_SCENES. It must start as zeros, and be freed even after a
 * failure. */
BaizeStatus state_order_create(const BaizeWorld *world, size_t scene, StateOrder *order,
                               BaizeError *error);
void state_order_free(StateOrder *order);

/* The number of zeroed records that kernels/buffer_table.h gives a buffer in this world. */
size_t zeroed_records(const BaizeWorld *world, BufferId buffer);

/* An order's items along a dimension in which they are consecutive; otherwise none. */
IndexRange state_range(const StateOrder *order, Dimension per);

typedef struct StateView {
    Dimension per;
    size_t items;
    const int *indices; /* of each item in the buffer; NULL if they are in order */
    size_t first;       /* then, the first one's */
    size_t numbers;     /* in each item: Reals, or words */
    size_t number_bytes;
    size_t stride;
} StateView;

/* The buffer must have a size in the table. An unused buffer has no items. */
StateView state_view(const BaizeWorld *world, BufferId buffer);
/* The same for the scenes of an order. A buffer that is PER_RECORD is always viewed whole. */
StateView state_view_of(const BaizeWorld *world, const StateOrder *order, BufferId buffer);

/* The index in the buffer of an item's number `k`. */
static inline size_t state_index(const StateView *view, size_t item, size_t k)
{
    size_t index = view->indices != NULL ? (size_t)view->indices[item] : view->first + item;
    return view->per == PLANES         ? k * view->stride + index
           : view->per == PER_TRIANGLE ? TRIANGLE_AT(index, view->numbers, k)
                                       : index * view->numbers + k;
}
