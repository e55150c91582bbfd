#include "mesh/median_split.h"

#include <math.h>
#include <stdlib.h>

/* A total order, so that every C library sorts alike. */
static int compare_keyed(const void *first, const void *second)
{
    const Keyed *x = first;
    const Keyed *y = second;
    if (x->key != y->key) {
        return x->key < y->key ? -1 : 1;
    }
    return (x->index > y->index) - (x->index < y->index);
}

static size_t longest_axis(const double *points, const Keyed *items, uint32_t count)
{
    size_t longest = 0;
    double longest_extent = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (uint32_t i = 0; i < count; ++i) {
            low = fmin(low, points[3 * (size_t)items[i].index + axis]);
            high = fmax(high, points[3 * (size_t)items[i].index + axis]);
        }
        if (high - low > longest_extent) {
            longest = axis;
            longest_extent = high - low;
        }
    }
    return longest;
}

void sort_keyed(Keyed *items, uint32_t count)
{
    qsort(items, count, sizeof *items, compare_keyed);
}

void sort_along_longest(const double *points, Keyed *items, uint32_t count)
{
    size_t axis = longest_axis(points, items, count);
    for (uint32_t i = 0; i < count; ++i) {
        items[i].key = points[3 * (size_t)items[i].index + axis];
    }
    sort_keyed(items, count);
}
