/* Making a mesh of triangles coarser, by merging the ends of its short edges. It keeps some of its
 * own vertices, its outline's corners, and how it hangs together. */
#ifndef BAIZE_MODEL_DECIMATE_H
#define BAIZE_MODEL_DECIMATE_H

#include "base/array.h"

typedef struct Decimation {
    const double *positions;
    uint32_t vertex_count;
    /* Per vertex. Unless it is 0, the vertex merges only into one with the same. */
    const uint64_t *labels;
    uint32_t *corners; /* three for each triangle; all three are the same if it is gone */
    uint32_t triangle_count;
    uint32_t *merged_into; /* per vertex, filled in: the one that is left of it, or itself */
    /* Filled in, for decimation_free: the triangles at each vertex that is left. */
    uint32_t *fan_starts;
    uint32_t *fans;
} Decimation;

static inline bool is_gone(const Decimation *mesh, uint32_t triangle)
{
    return mesh->corners[3 * (size_t)triangle] == mesh->corners[3 * (size_t)triangle + 1];
}

/* Leaves edges of about `length`. */
BaizeStatus decimate(Decimation *mesh, double length, BaizeError *error);
void decimation_free(Decimation *mesh);

#endif
