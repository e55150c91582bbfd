/* cglm's vectors, and what it lacks. */
#ifndef BAIZE_VIEWER_VECTORS_H
#define BAIZE_VIEWER_VECTORS_H

#include <cglm/struct.h>

static inline vec3s narrow(const double v[3])
{
    return (vec3s){{(float)v[0], (float)v[1], (float)v[2]}};
}

static inline vec3s from_floats(const float v[3])
{
    return (vec3s){{v[0], v[1], v[2]}};
}

static inline void widen(vec3s v, double out[3])
{
    for (int axis = 0; axis < 3; ++axis) {
        out[axis] = v.raw[axis];
    }
}

static inline vec3s along(vec3s origin, vec3s direction, float distance)
{
    return glms_vec3_add(origin, glms_vec3_scale(direction, distance));
}

#endif
