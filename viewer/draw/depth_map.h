/* The scene's depth as a distant light sees it. */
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
/* Makes a texture unit read the maps bound to it: as depths, or as shares of light. */
void depth_map_set_up_unit(Unit unit, GLint filter, bool compares);

/* Into the cube that a map of these bounds covers. `to_light` is a unit vector. */
mat4s depth_map_to_clip(const Bounds *bounds, vec3s to_light);
/* The same, with the cube from 0 to 1. */
mat4s depth_map_to_texture(const Bounds *bounds, vec3s to_light);

/* Clears the map, and directs drawing to it. The scissor test must be on. */
void depth_map_begin(const DepthMap *map);
