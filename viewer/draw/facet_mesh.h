/* Draws facets: the table and the cue. */
#ifndef BAIZE_VIEWER_FACET_MESH_H
#define BAIZE_VIEWER_FACET_MESH_H

#include "gl/context.h"
#include "stage/facets.h"

/* It lasts as long as the context. */
typedef struct FacetMesh {
    GLuint array;
    GLuint corners;
} FacetMesh;

FacetMesh facet_mesh_create(void);
/* With the program in use. */
void facet_mesh_draw(const FacetMesh *mesh, const Facets *facets);

#endif
