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

/* Both draw over a side whose viewport and shot are bound. `zoom` is pixels to a point. This one
 * gives them a dark rim, and lets them show through what hides them. */
void stroke_mesh_draw_bold(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                           float zoom);
void stroke_mesh_draw_plain(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                            float zoom);
