/* Cuts a mesh into compact tiles by halving it across its longest side, again and again. */
#include <stdlib.h>

#include "model/sheet.h"

typedef struct Keyed {
    double key;
    uint32_t vertex;
} Keyed;

/* A total order, so that every C library sorts alike. */
static int compare_keyed(const void *first, const void *second)
{
    const Keyed *x = first;
    const Keyed *y = second;
    if (x->key != y->key) {
        return x->key < y->key ? -1 : 1;
    }
    return (x->vertex > y->vertex) - (x->vertex < y->vertex);
}

static int longest_axis(const Sheet *sheet, const Keyed *vertices, uint32_t count)
{
    int longest = 0;
    double longest_extent = 0;
    for (int axis = 0; axis < 3; ++axis) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (uint32_t i = 0; i < count; ++i) {
            low = fmin(low, sheet_vertex(sheet, vertices[i].vertex)[axis]);
            high = fmax(high, sheet_vertex(sheet, vertices[i].vertex)[axis]);
        }
        if (high - low > longest_extent) {
            longest = axis;
            longest_extent = high - low;
        }
    }
    return longest;
}

static BaizeStatus bisect(Sheet *sheet, Keyed *all, uint32_t first, uint32_t count,
                          BaizeError *error)
{
    if (count <= TILE_PARTICLES) {
        return ARRAY_PUSH(sheet->tile_starts, first, error);
    }
    Keyed *vertices = all + first;
    int axis = longest_axis(sheet, vertices, count);
    for (uint32_t i = 0; i < count; ++i) {
        vertices[i].key = sheet_vertex(sheet, vertices[i].vertex)[axis];
    }
    qsort(vertices, count, sizeof *vertices, compare_keyed);
    /* In proportion to the tiles that each side will get, so that all come out nearly full. */
    uint64_t tiles = (count + TILE_PARTICLES - 1) / TILE_PARTICLES;
    uint32_t lower = (uint32_t)(count * (tiles / 2) / tiles);
    TRY(bisect(sheet, all, first, lower, error));
    return bisect(sheet, all, first + lower, count - lower, error);
}

BaizeStatus sheet_partition(Sheet *sheet, int *slots, BaizeError *error)
{
    uint32_t count = sheet->mesh->vertex_count;
    Keyed *vertices = calloc(count, sizeof *vertices);
    if (vertices == NULL) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t v = 0; v < count; ++v) {
        vertices[v].vertex = v;
    }
    BaizeStatus status = bisect(sheet, vertices, 0, count, error);
    for (uint32_t slot = 0; slot < count; ++slot) {
        slots[vertices[slot].vertex] = (int)slot;
    }
    free(vertices);
    return status == BAIZE_OK ? ARRAY_PUSH(sheet->tile_starts, count, error) : status;
}
