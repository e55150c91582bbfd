/* The meshes that every Primitive is drawn with. */
#pragma once

#include "gl/programs.h"
#include "stage/geometry/primitives.h"

enum {
    MANY_PRIMITIVES = 2000 /* Above this count, impostors are used for larger balls too. */
};

/* Levels of detail. A ball gets the cheapest that its size on screen allows. */
typedef enum Detail {
    DETAIL_FINE,
    DETAIL_COARSE,
    DETAIL_IMPOSTOR,
    DETAIL_COUNT
} Detail;

/* It lasts as long as the context. */
typedef struct PrimitiveMesh {
    GLuint arrays[DETAIL_COUNT];
    GLsizei index_counts[DETAIL_COUNT];
    GLuint instances;
} PrimitiveMesh;

PrimitiveMesh primitive_mesh_create(void);
/* With the program in use, into a picture that is `height` pixels high. */
void primitive_mesh_draw(const PrimitiveMesh *mesh, const Programs *programs,
                         const Primitive *primitives, uint32_t count, const mat4s *to_clip,
                         int height);
