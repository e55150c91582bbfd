/* Vertex welding: finds coincident vertices and merges them. */
#pragma once

#include "mesh/mesh.h"

typedef struct Welds {
    uint32_t count; /* of vertices that join another */
    /* Per vertex: the lowest vertex of its weld. NULL if count is 0. The owner frees it. */
    uint32_t *lowest;
} Welds;

/* The distance within which vertices coincide: a millionth of the mesh's size, which covers a mesh
 * saved as floats or with six decimals. */
double weld_tolerance(const BaizeMeshDef *mesh);

/* In order, each vertex joins the nearest earlier unwelded vertex within `distance`. Welds do not
 * chain, so nothing moves farther than that. It takes linear time. */
BaizeStatus welds_find(const BaizeMeshDef *mesh, double distance, Welds *welds, BaizeError *error);

/* Updates `count` after `lowest` has changed, and frees `lowest` if nothing is welded. */
void welds_recount(Welds *welds, uint32_t vertex_count);

static inline uint32_t welded_vertex(Welds welds, uint32_t vertex)
{
    return welds.count > 0 ? welds.lowest[vertex] : vertex;
}

/* Moves each vertex onto the one that it joins. */
void welds_move_vertices(Welds welds, BaizeMesh *mesh);

/* Makes faces use only the lowest vertices, and drops the corners and faces that this collapses,
 * which may be all. The other vertices stay, unused. */
void welds_join_faces(Welds welds, BaizeMesh *mesh);
