/* The inside of a mesh. */
#pragma once

#include "baize/mesh.h"
#include "baize/seam.h"
#include "mesh/vertex_set.h"

typedef struct MeshGroup {
    char *name;
    VertexSet vertices;
    bool is_object; /* an `o` of an OBJ file, which is a thing of its own */
} MeshGroup;

struct BaizeMesh {
    BaizeMeshDef def; /* The read-only view of the arrays below. */
    double *positions;
    uint32_t *face_starts;
    uint32_t *corners;
    double *uvs;             /* NULL without UVs */
    uint32_t *corner_uvs;    /* likewise */
    ARRAY(MeshGroup) groups; /* Sorted by name: some exporters make one for each face. */
    ARRAY(BaizeStitch) stitches;
};

/* A mesh with the counts of `counts`, and zeroed arrays for the caller to fill. */
BaizeStatus mesh_allocate(const BaizeMeshDef *counts, size_t corner_count, BaizeMesh **mesh,
                          BaizeError *error);

/* A group like `like`, which is of another mesh, with these vertices. */
BaizeStatus mesh_add_group_like(BaizeMesh *mesh, const MeshGroup *like, const uint32_t *vertices,
                                size_t count, BaizeError *error);

/* Groups and stitches included. */
BaizeStatus mesh_copy(const BaizeMesh *source, BaizeMesh **mesh, BaizeError *error);

/* With the same vertices and UVs, in the triangles that the solver has. */
BaizeStatus mesh_triangulated(const BaizeMesh *whole, BaizeMesh **mesh, BaizeError *error);

static inline uint32_t mesh_face_size(const BaizeMeshDef *mesh, uint32_t face)
{
    return mesh->face_starts[face + 1] - mesh->face_starts[face];
}

/* The box round the faces, which leaves out any stray vertex. */
void mesh_bounds(const BaizeMeshDef *mesh, double low[3], double high[3]);

/* NULL if there is none of that name. */
MeshGroup *mesh_find_group(const BaizeMesh *mesh, const char *name);
