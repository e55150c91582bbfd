/* Helpers for recursive median splits, which order points so that runs of them are compact. */
#pragma once

#include <stdint.h>

typedef struct Keyed {
    double key;
    uint32_t index; /* of a point */
} Keyed;

/* Sorts by key, then by index. */
void sort_keyed(Keyed *items, uint32_t count);

/* Sorts the items along the longest axis of their points' AABB. `points` has x, y, z for each. */
void sort_along_longest(const double *points, Keyed *items, uint32_t count);

/* Where to split `count` items so that the final parts, of at most `size`, are nearly full. */
static inline uint32_t lower_half(uint32_t count, uint32_t size)
{
    uint64_t parts = (count + size - 1) / size;
    return (uint32_t)(count * (parts / 2) / parts);
}
