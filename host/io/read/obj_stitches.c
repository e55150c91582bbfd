#include "io/read/obj_stitches.h"

#include <stdlib.h>

/* Marks an edge that a face has. */
#define OF_A_FACE 1

static BaizeStitch edge_between(uint32_t a, uint32_t b)
{
    return a < b ? (BaizeStitch){a, {b, b}, 0} : (BaizeStitch){b, {a, a}, 0};
}

static int compare_edges(const void *first, const void *second)
{
    const BaizeStitch *a = first;
    const BaizeStitch *b = second;
    return a->vertex != b->vertex ? vertex_compare(&a->vertex, &b->vertex)
                                  : vertex_compare(a->to, b->to);
}

BaizeStatus mesh_stitch_loose_edges(BaizeMesh *mesh, BaizeStitch *edges, size_t count,
                                    BaizeError *error)
{
    if (count == 0) {
        return BAIZE_OK;
    }
    for (size_t i = 0; i < count; ++i) {
        edges[i] = edge_between(edges[i].vertex, edges[i].to[0]);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < count; ++i) {
        edges[kept] = edges[i];
        kept += compare_edges(&edges[kept], &edges[kept - 1]) != 0;
    }
    for (uint32_t face = 0; face < mesh->def.face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t size = mesh_face_size(&mesh->def, face);
        for (uint32_t k = 0; k < size; ++k) {
            BaizeStitch side = edge_between(corners[k], corners[(k + 1) % size]);
            BaizeStitch *found = bsearch(&side, edges, kept, sizeof *edges, compare_edges);
            if (found != NULL) {
                found->along = OF_A_FACE;
            }
        }
    }
    for (size_t i = 0; i < kept; ++i) {
        if (edges[i].along != OF_A_FACE && edges[i].vertex != edges[i].to[0]) {
            TRY(ARRAY_PUSH(mesh->stitches, edges[i], error));
        }
    }
    return BAIZE_OK;
}
