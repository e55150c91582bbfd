/* Cutting a mesh's faces into triangles. */
#ifndef BAIZE_MODEL_POLYGONS_H
#define BAIZE_MODEL_POLYGONS_H

#include "baize/mesh.h"

static inline size_t polygons_triangle_count(const BaizeMeshDef *mesh)
{
    return mesh->face_starts[mesh->face_count] - 2 * (size_t)mesh->face_count;
}

/* As baize_mesh_triangulate. */
void polygons_triangulate(const BaizeMeshDef *mesh, uint32_t *corners);

#endif
