/* Draws facets: the table, the cue and mesh colliders. */
#pragma once

#include "gl/context.h"
#include "stage/geometry/facets.h"

/* It lasts as long as the context, unless it is destroyed. */
typedef struct FacetMesh {
    GLuint array;
    GLuint corners;
    GLsizei count;
} FacetMesh;

FacetMesh facet_mesh_create(void);
void facet_mesh_destroy(FacetMesh *mesh);

void facet_mesh_fill(FacetMesh *mesh, const Facets *facets);
/* With the program in use. */
void facet_mesh_draw(const FacetMesh *mesh);
