/* The current OpenGL context, whoever made it. */
#pragma once

#include <glad/gl.h>

#include "baize/world.h"

/* Ends every message about a missing or old OpenGL. */
#define CONTEXT_ADVICE                                                                             \
    "Update the graphics driver, or install Mesa's software renderer (Debian: libgl1-mesa-dri "    \
    "libegl-mesa0 libglx-mesa0)"

/* Loads OpenGL's functions, and tells each world's definition which context to share with. */
BaizeStatus context_adopt(GLADloadfunc load, BaizeWorldDef *worlds, uint32_t world_count,
                          BaizeError *error);

/* Fails if an OpenGL call has failed since the last check. `doing` completes "while ...". */
BaizeStatus context_check(const char *doing, BaizeError *error);

GLint context_limit(GLenum name);

/* A new vertex array, left bound. */
GLuint context_new_array(void);
/* A new buffer with these contents, left bound to `target`. */
GLuint context_new_buffer(GLenum target, const void *data, size_t bytes);
