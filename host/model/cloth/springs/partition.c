#include "model/cloth/springs/partition.h"

#include <stdlib.h>

#include "mesh/median_split.h"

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

/* Particles in one SIMD group then have similar valences, which wastes fewer lanes. */
static BaizeStatus sort_tiles_by_valence(const Sheet *sheet, Keyed *vertices, BaizeError *error)
{
    uint32_t *valences = calloc(sheet->mesh->vertex_count, sizeof *valences);
    if (valences == NULL) {
        return FAIL_MEMORY(error);
    }
    for (size_t corner = 0; corner < 3 * sheet->triangles.count; ++corner) {
        ++valences[sheet->triangles.items[corner / 3].vertices[corner % 3]];
    }
    for (uint32_t i = 0; i < sheet->mesh->vertex_count; ++i) {
        vertices[i].key = valences[vertices[i].index] + (double)i / sheet->mesh->vertex_count;
    }
    free(valences);
    for (size_t tile = 0; tile + 1 < sheet->tile_starts.count; ++tile) {
        const uint32_t *starts = sheet->tile_starts.items + tile;
        sort_keyed(vertices + starts[0], starts[1] - starts[0]);
    }
    return BAIZE_OK;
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
    status = status == BAIZE_OK ? ARRAY_PUSH(sheet->tile_starts, count, error) : status;
    if (status == BAIZE_OK && is_fabric(sheet)) {
        status = sort_tiles_by_valence(sheet, vertices, error);
    }
    for (uint32_t slot = 0; slot < count; ++slot) {
        slots[vertices[slot].index] = (int)slot;
    }
    free(vertices);
    return status;
}
