/* The meshes that every Solid is drawn with. */
#pragma once

#include "gl/programs.h"
#include "stage/geometry/primitives.h"

enum {
    SOLID_CROWD = 2000 /* Among more solids than this, larger balls are specks. */
};

/* A ball takes the cheapest that its size in the picture allows. */
typedef enum Detail {
    DETAIL_FINE,
    DETAIL_COARSE,
    DETAIL_SPECK,
    DETAIL_COUNT
} Detail;

/* It lasts as long as the context. */
typedef struct SolidMesh {
    GLuint arrays[DETAIL_COUNT];
    GLsizei index_counts[DETAIL_COUNT];
    GLuint instances;
} SolidMesh;

SolidMesh solid_mesh_create(void);
/* With the program in use, into a picture that is `height` pixels high. */
void solid_mesh_draw(const SolidMesh *mesh, const Programs *programs, const Solid *solids,
                     uint32_t count, const mat4s *to_clip, int height);
