/* The offscreen render target. A window gets a copy of it, so files and windows show the same
 * pixels. */
#pragma once

#include "gl/context.h"

typedef struct Size {
    int width;
    int height;
} Size;

typedef struct Framebuffer {
    GLuint id;
    GLuint color_and_depth[2];
} Framebuffer;

/* Zeroed, it has no size. It lasts as long as the context. */
typedef struct Target {
    Size size;
    Framebuffer fine; /* multisampled */
    Framebuffer draft;
    Framebuffer finished; /* a copy of either, with text over it */
} Target;

BaizeStatus target_resize(Target *target, Size size, BaizeError *error);

/* Copies the whole of one framebuffer to another, which it leaves bound. 0 is the window's. */
void target_copy(const Target *target, GLuint from, GLuint to);

/* The finished picture as 8-bit RGB, bottom row first. The caller frees *pixels. */
BaizeStatus target_read(const Target *target, unsigned char **pixels, BaizeError *error);
