/* Triangulation of a mesh's polygons. */
#pragma once

#include "baize/mesh.h"

static inline size_t polygons_triangle_count(const BaizeMeshDef *mesh)
{
    return mesh->face_starts[mesh->face_count] - 2 * (size_t)mesh->face_count;
}

/* Writes three indices into mesh->corners per triangle, as baize_mesh_triangulate does. */
void polygons_triangulate(const BaizeMeshDef *mesh, uint32_t *corners);
