/* Cuts a mesh into compact tiles by halving it across its longest side, again and again. */
#include <stdlib.h>

#include "model/halving.h"
#include "model/sheet.h"

static BaizeStatus bisect(Sheet *sheet, Keyed *all, uint32_t first, uint32_t count,
                          BaizeError *error)
{
    if (count <= TILE_PARTICLES) {
        return ARRAY_PUSH(sheet->tile_starts, first, error);
    }
    sort_along_longest(sheet->mesh->positions, all + first, count);
    uint32_t lower = lower_half(count, TILE_PARTICLES);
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
        vertices[v].index = v;
    }
    BaizeStatus status = bisect(sheet, vertices, 0, count, error);
    for (uint32_t slot = 0; slot < count; ++slot) {
        slots[vertices[slot].index] = (int)slot;
    }
    free(vertices);
    return status == BAIZE_OK ? ARRAY_PUSH(sheet->tile_starts, count, error) : status;
}
