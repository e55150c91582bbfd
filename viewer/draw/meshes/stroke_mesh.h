/* Draws lines and dots in space. */
#pragma once

#include "gl/programs.h"
#include "stage/geometry/strokes.h"

/* It lasts as long as the context. */
typedef struct StrokeMesh {
    GLuint array;
    GLuint instances;
} StrokeMesh;

StrokeMesh stroke_mesh_create(void);

/* Both need a side's viewport and uniforms bound. `zoom` is pixels per point. Bold strokes have a
 * dark outline, and show through whatever hides them. */
void stroke_mesh_draw_bold(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                           float zoom);
void stroke_mesh_draw_plain(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                            float zoom);
