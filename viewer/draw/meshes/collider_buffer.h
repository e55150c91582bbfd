/* A mesh collider in OpenGL. It may be large, so it is sent again only when it has moved. */
#pragma once

#include "draw/meshes/facet_mesh.h"
#include "stage/geometry/collider_meshes.h"

/* Zeroed, it is empty. */
typedef struct BodyMesh {
    Facets facets;
    FacetMesh mesh; /* which holds them */
    double time;    /* s: that they are of */
} BodyMesh;

BaizeStatus body_mesh_update(BodyMesh *shown, const Body *body, const BaizeScene *scene,
                             double time, BaizeError *error);
void body_mesh_free(BodyMesh *shown);
