/* The one mesh that every Solid is drawn with. */
#ifndef BAIZE_VIEWER_SOLID_MESH_H
#define BAIZE_VIEWER_SOLID_MESH_H

#include "gl/context.h"
#include "stage/solids.h"

/* It lasts as long as the context. */
typedef struct SolidMesh {
    GLuint array;
    GLuint instances;
} SolidMesh;

SolidMesh solid_mesh_create(void);
/* With the program in use. */
void solid_mesh_draw(const SolidMesh *mesh, const Solid *solids, uint32_t count);

#endif
