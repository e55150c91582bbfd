/* Mesh colliders, and shapes that are no primitive, as triangles to draw. */
#pragma once

#include "baize/scene.h"

#include "stage/geometry/creases.h"
#include "stage/geometry/facets.h"

typedef struct ColliderMesh {
    uint32_t collider;
    bool moves;
    uint32_t vertex_count;
    uint32_t corner_count;  /* three for each triangle */
    uint32_t *vertices;     /* by corner */
    FanCorner *fan_corners; /* by corner. Found once, at time 0, so creases never flicker. */
} ColliderMesh;

/* Zeroed, it is empty. */
typedef struct ColliderMeshes {
    ColliderMesh *items;
    uint32_t count;
} ColliderMeshes;

/* Free them even after a failure. */
BaizeStatus collider_meshes_create(ColliderMeshes *collider_meshes, const BaizeScene *scene,
                                   BaizeError *error);
void collider_meshes_free(ColliderMeshes *collider_meshes);

/* Replaces `facets` with the collider's triangles at `time`. */
BaizeStatus collider_mesh_facets(const ColliderMesh *collider_mesh, const BaizeScene *scene,
                                 double time, Facets *facets, BaizeError *error);
