/* Ordering points so that runs of them are compact. */
#pragma once

#include <stdint.h>

typedef struct Keyed {
    double key;
    uint32_t index; /* of a point */
} Keyed;

void sort_keyed(Keyed *some, uint32_t count);

/* Sorts some of the points, which are x, y, z for each, along the longest side of their bounds. */
void sort_along_longest(const double *points, Keyed *some, uint32_t count);

/* How many of `count` go to the lower half, so that parts of at most `size` come out nearly full.
 */
static inline uint32_t lower_half(uint32_t count, uint32_t size)
{
    uint64_t parts = (count + size - 1) / size;
    return (uint32_t)(count * (parts / 2) / parts);
}
