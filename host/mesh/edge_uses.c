#include "mesh/edge_uses.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/mesh.h"

static size_t gather(const BaizeMeshDef *mesh, const uint32_t *corners, EdgeUse *uses)
{
    size_t count = 0;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        uint32_t first = (uint32_t)mesh_face_start(mesh, face);
        uint32_t end = (uint32_t)mesh_face_start(mesh, face + 1);
        for (uint32_t from = first; from < end; ++from) {
            uint32_t to = from + 1 < end ? from + 1 : first;
            uint32_t a = corners[from];
            uint32_t b = corners[to];
            if (a != BAIZE_NO_UV && b != BAIZE_NO_UV) {
                uses[count++] = (EdgeUse){{a < b ? a : b, a < b ? b : a}, from, to};
            }
        }
    }
    return count;
}

/* A stable counting sort. */
static void sort_by_end(EdgeUses uses, int end, uint32_t *starts, uint32_t end_count,
                        EdgeUse *sorted)
{
    memset(starts, 0, ((size_t)end_count + 1) * sizeof *starts);
    for (size_t i = 0; i < uses.count; ++i) {
        ++starts[uses.items[i].ends[end] + 1];
    }
    for (uint32_t key = 0; key < end_count; ++key) {
        starts[key + 1] += starts[key];
    }
    for (size_t i = 0; i < uses.count; ++i) {
        sorted[starts[uses.items[i].ends[end]]++] = uses.items[i];
    }
}

BaizeStatus edge_uses_list(const BaizeMeshDef *mesh, const uint32_t *corners, uint32_t end_count,
                           EdgeUses *uses, BaizeError *error)
{
    size_t capacity = mesh_face_start(mesh, mesh->face_count) + 1;
    EdgeUse *items = calloc(capacity, sizeof *items);
    EdgeUse *spare = calloc(capacity, sizeof *spare);
    uint32_t *starts = calloc((size_t)end_count + 1, sizeof *starts);
    bool allocated = items != NULL && spare != NULL && starts != NULL;
    if (allocated) {
        *uses = (EdgeUses){items, gather(mesh, corners, items)};
        sort_by_end(*uses, 1, starts, end_count, spare);
        sort_by_end((EdgeUses){spare, uses->count}, 0, starts, end_count, items);
    } else {
        free(items);
    }
    free(spare);
    free(starts);
    return allocated ? BAIZE_OK : FAIL_MEMORY(error);
}

size_t edge_uses_run(EdgeUses uses, size_t first)
{
    const EdgeUse *run = uses.items + first;
    size_t length = 1;
    while (first + length < uses.count && run[length].ends[0] == run->ends[0] &&
           run[length].ends[1] == run->ends[1]) {
        ++length;
    }
    return length;
}
