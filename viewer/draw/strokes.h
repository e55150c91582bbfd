/* Draws the lines and dots of the paths overlay. */
#ifndef BAIZE_VIEWER_STROKES_H
#define BAIZE_VIEWER_STROKES_H

#include "gl/programs.h"
#include "stage/guides.h"

/* It lasts as long as the context. */
typedef struct StrokeMesh {
    GLuint array;
    GLuint instances;
} StrokeMesh;

StrokeMesh strokes_create(void);
/* Over a side whose viewport and shot are bound. `zoom` is pixels to a point. */
void strokes_draw(const StrokeMesh *mesh, Programs *programs, const Guides *guides, float zoom);

#endif
