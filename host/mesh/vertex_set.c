#include "mesh/vertex_set.h"

#include <stdlib.h>
#include <string.h>

int vertex_compare(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

BaizeStatus vertex_set_add(VertexSet *set, const uint32_t *vertices, size_t count,
                           BaizeError *error)
{
    if (count == 0) {
        return BAIZE_OK;
    }
    size_t before = set->count;
    TRY(ARRAY_GROW(*set, count, error));
    memcpy(set->items + before, vertices, count * sizeof *vertices);
    qsort(set->items, set->count, sizeof *set->items, vertex_compare);
    size_t kept = 1;
    for (size_t i = 1; i < set->count; ++i) {
        if (set->items[i] != set->items[kept - 1]) {
            set->items[kept++] = set->items[i];
        }
    }
    set->count = kept;
    return BAIZE_OK;
}
