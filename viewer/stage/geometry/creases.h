/* Decides where a mesh is shaded as smooth, and where it keeps a sharp edge. */
#pragma once

#include "baize/base.h"

#include "stage/geometry/vectors.h"

/* A fan is the set of corners at a vertex that no crease separates. They share one normal. */
typedef struct FanCorner {
    uint32_t fan; /* the number of one of its corners */
    float weight; /* the corner's angle; negative if its triangle is wound against that one's */
} FanCorner;

/* `points` has three for each triangle, and `fan_corners` gets as many. Triangles are neighbours if
 * they have two points in common, however they are numbered or wound. */
BaizeStatus creases_find(const vec3s *points, uint32_t count, FanCorner *fan_corners,
                         BaizeError *error);

/* Of the triangle with these three corners; its length is twice the area. */
static inline vec3s triangle_area(const vec3s *points)
{
    return glms_vec3_cross(glms_vec3_sub(points[1], points[0]),
                           glms_vec3_sub(points[2], points[0]));
}
