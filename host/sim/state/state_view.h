/* A buffer's numbers, item by item in the order of the scenes, whatever their layout in memory. The
 * state hash, checkpoints and `compare` all go through a buffer this way.
 *
 * The particles come in this order: the vertices; one for each corner of cloth that can tear, which
 * may be torn off there; and the vertices of mesh colliders. */
#pragma once

#include "sim/state/world.h"

/* Call it before the model's buffers are handed over. */
BaizeStatus state_order_create(BaizeWorld *world, BaizeError *error);
void state_order_free(StateOrder *order);

/* How many records of zeros the table gives a buffer in this world. */
size_t zeroed_records(const BaizeWorld *world, BufferId buffer);

typedef struct StateView {
    Dimension per;
    size_t items;
    const int *indices; /* of each item in the buffer; NULL if they are in order */
    size_t numbers;     /* in each item: Reals, or words */
    size_t number_bytes;
    size_t stride;
} StateView;

/* The buffer must have a size in the table. If the world has no use for it, there are no items. */
StateView state_view(const BaizeWorld *world, BufferId buffer);

/* The index in the buffer of an item's number `k`. */
static inline size_t state_index(const StateView *view, size_t item, size_t k)
{
    size_t index = view->indices != NULL ? (size_t)view->indices[item] : item;
    return view->per == PLANES         ? k * view->stride + index
           : view->per == PER_TRIANGLE ? TRIANGLE_AT(index, view->numbers, k)
                                       : index * view->numbers + k;
}
