/* What is under the pointer. */
#pragma once

#include "draw/camera.h"
#include "draw/draw_data.h"

typedef struct Hit {
    float distance;  /* along the ray; infinite if it meets nothing */
    uint32_t vertex; /* the nearest corner of the triangle met; NO_VERTEX unless that is cloth */
    vec3s vertex_position;
} Hit;

/* The first thing that a ray meets, as the draw data now stands. */
BaizeStatus pick(const DrawData *draw_data, uint32_t side, Ray ray, Hit *hit, BaizeError *error);
