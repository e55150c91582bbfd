/* A shadow map for a directional light. */
#pragma once

#include "gl/programs.h"
#include "stage/bounds.h"

/* It lasts as long as the context. */
typedef struct DepthMap {
    GLsizei size;
    GLuint texture;
    GLuint framebuffer;
} DepthMap;

DepthMap depth_map_create(GLsizei size);
/* Sets a texture unit's sampler to return raw depths, or with `compares` the results of depth
 * comparison. */
void depth_map_set_up_unit(Unit unit, GLint filter, bool compares);

/* Into the cube that a map of these bounds covers. `to_light` is a unit vector. */
mat4s depth_map_to_clip(const Bounds *bounds, vec3s to_light);
/* The same, with the cube from 0 to 1. */
mat4s depth_map_to_texture(const Bounds *bounds, vec3s to_light);

/* Clears the map, and directs drawing to it. The scissor test must be on. */
void depth_map_begin(const DepthMap *map);
