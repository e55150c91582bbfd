/* A mesh collider in OpenGL. It may be large, so it is sent again only when it has moved. */
#pragma once

#include "draw/meshes/facet_mesh.h"
#include "stage/geometry/collider_meshes.h"

/* Zeroed, it is empty. */
typedef struct ColliderBuffer {
    Facets facets;
    FacetMesh mesh; /* the facets in OpenGL */
    double time;    /* s: the time of that pose */
} ColliderBuffer;

BaizeStatus collider_buffer_update(ColliderBuffer *shown, const ColliderMesh *collider_mesh,
                                   const BaizeScene *scene, double time, BaizeError *error);
void collider_buffer_free(ColliderBuffer *shown);
