/* An OpenGL context with no display, through EGL. */
#pragma once

#include <EGL/egl.h>

#include "baize/base.h"

/* Zeroed, it is closed. */
typedef struct Headless {
    EGLDisplay display;
    EGLContext context;
} Headless;

/* Makes a context current: on a GPU if one will have it, else in software. */
BaizeStatus headless_open(Headless *headless, BaizeError *error);
void headless_close(Headless *headless);
