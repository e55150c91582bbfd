/* Edge adjacency: the half-edges of all faces, sorted so that the uses of one edge are adjacent. */
#pragma once

#include "baize/mesh.h"

typedef struct EdgeUse {
    uint32_t ends[2]; /* the lower first; equal where a face repeats a corner */
    uint32_t from;    /* the face's corners there, in the face's order */
    uint32_t to;
} EdgeUse;

typedef struct EdgeUses {
    EdgeUse *items; /* by their ends, then by `from`; for the caller to free */
    size_t count;
} EdgeUses;

/* `corners` is the mesh's corners or corner_uvs, and `end_count` the number of its vertices or UVs.
 * An edge that lacks a UV is left out. The time taken is linear. */
BaizeStatus edge_uses_list(const BaizeMeshDef *mesh, const uint32_t *corners, uint32_t end_count,
                           EdgeUses *uses, BaizeError *error);

/* How many uses, from `first` on, are of the same edge. */
size_t edge_uses_run(EdgeUses uses, size_t first);
