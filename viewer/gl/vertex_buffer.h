/* The OpenGL buffer that a world's kernel writes its vertices to, by one of three routes: CL-GL
 * interop, a persistent mapping, or a copy. */
#pragma once

#include "baize/display.h"

#include "gl/context.h"
#include "gl/routes.h"

/* Zeroed, it is closed. */
typedef struct VertexBuffer {
    GLuint buffer;
    GLuint texture; /* the buffer as shaders read it; see vertices.glsl */
    size_t bytes;
    BaizeSharing sharing;
    void *staging; /* of the copy route */
    BaizeDisplay *display;
    RoutesText trials; /* empty if the route was named */
} VertexBuffer;

/* Leaves the world's present state in the buffer. On failure, it stays closed. */
BaizeStatus vertex_buffer_open(VertexBuffer *vertex_buffer, BaizeWorld *world, int sharing,
                               BaizeError *error);
BaizeStatus vertex_buffer_fill(VertexBuffer *vertex_buffer, BaizeError *error);

/* A buffer with no world, for vertex_buffer_write. */
BaizeStatus vertex_buffer_open_plain(VertexBuffer *vertex_buffer, uint32_t vertex_count,
                                     BaizeError *error);
void vertex_buffer_write(const VertexBuffer *vertex_buffer, const BaizeDisplayVertex *vertices);

void vertex_buffer_read(const VertexBuffer *vertex_buffer, uint32_t first, uint32_t count,
                        BaizeDisplayVertex *vertices);

/* Detaches from the world, so that the world can be destroyed. The buffer can still be drawn. */
void vertex_buffer_detach(VertexBuffer *vertex_buffer);
void vertex_buffer_close(VertexBuffer *vertex_buffer);
