/* Draws lines and dots in space. */
#ifndef BAIZE_VIEWER_STROKE_MESH_H
#define BAIZE_VIEWER_STROKE_MESH_H

#include "gl/programs.h"
#include "stage/strokes.h"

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

#endif
