/* Polygon meshes. Vertices, faces and UVs keep the count and order they were given in. */
#ifndef BAIZE_MESH_H
#define BAIZE_MESH_H

#include "baize/base.h"

BAIZE_BEGIN_C

typedef struct BaizeMesh BaizeMesh;

#define BAIZE_NO_UV UINT32_MAX

typedef struct BaizeMeshDef {
    uint32_t size;
    uint32_t vertex_count;
    const double *positions; /* x, y, z for each vertex */
    uint32_t face_count;
    /* face_count + 1 offsets into `corners`; a face has three corners or more. NULL: triangles. */
    const uint32_t *face_starts;
    const uint32_t *corners; /* 0-based vertex of each corner */
    uint32_t uv_count;
    const double *uvs;          /* u, v for each; NULL if uv_count is 0 */
    const uint32_t *corner_uvs; /* 0-based UV of each corner, or BAIZE_NO_UV; NULL without UVs */
} BaizeMeshDef;

#define BAIZE_MESH_DEF_INIT                                                                        \
    {                                                                                              \
        .size = sizeof(BaizeMeshDef)                                                               \
    }

/* Copies def and its arrays. */
BAIZE_API BaizeStatus baize_mesh_create(const BaizeMeshDef *def, BaizeMesh **mesh,
                                        BaizeError *error);

/* Reads a Wavefront OBJ file, with its groups. */
BAIZE_API BaizeStatus baize_mesh_load(const char *path, BaizeMesh **mesh, BaizeError *error);

/* Names a set of vertices, for pins. Copies both; a name used twice takes the union. */
BAIZE_API BaizeStatus baize_mesh_add_group(BaizeMesh *mesh, const char *name,
                                           const uint32_t *vertices, uint32_t count,
                                           BaizeError *error);

/* The mesh's arrays, valid until it is destroyed. face_starts is never NULL here. */
BAIZE_API const BaizeMeshDef *baize_mesh_def(const BaizeMesh *mesh);

BAIZE_API void baize_mesh_destroy(BaizeMesh *mesh);

BAIZE_END_C

#endif
