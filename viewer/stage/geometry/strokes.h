/* Lines and dots in space. */
#pragma once

#include "stage/geometry/vectors.h"

/* A line, or a dot if its ends are the same. The inputs of stroke.vert. */
typedef struct Stroke {
    vec3s from;
    vec3s to;
    vec3s color;
    float width; /* points */
} Stroke;

/* Zeroed, it is empty. */
typedef struct Strokes {
    Stroke *items;
    size_t count;
    size_t capacity;
    bool is_out_of_memory; /* some strokes were dropped */
} Strokes;

void strokes_add(Strokes *strokes, Stroke stroke);
/* Keeps the memory. */
void strokes_clear(Strokes *strokes);
void strokes_free(Strokes *strokes);
