/* cglm's vectors, and what it lacks. */
#pragma once

#include <cglm/struct.h>

static inline vec3s to_vec3(const double v[3])
{
    return (vec3s){{(float)v[0], (float)v[1], (float)v[2]}};
}

/* Of a direction whose length may be beyond a float's range. */
static inline vec3s to_unit_vec3(const double v[3])
{
    double length = hypot(hypot(v[0], v[1]), v[2]);
    return to_vec3((double[]){v[0] / length, v[1] / length, v[2] / length});
}

/* From x, y, z, w. */
static inline versors to_quat(const double q[4])
{
    return glms_quat_init((float)q[0], (float)q[1], (float)q[2], (float)q[3]);
}

static inline vec3s from_floats(const float v[3])
{
    return (vec3s){{v[0], v[1], v[2]}};
}

static inline void to_doubles(vec3s v, double out[3])
{
    for (int axis = 0; axis < 3; ++axis) {
        out[axis] = v.raw[axis];
    }
}

static inline vec3s along(vec3s origin, vec3s direction, float distance)
{
    return glms_vec3_add(origin, glms_vec3_scale(direction, distance));
}

/* Works for any length. cglm's normalize has a threshold, which a small triangle's area can fall
 * under. */
static inline vec3s unit_or_zero(vec3s v)
{
    float length = glms_vec3_norm(v);
    return length > 0 ? glms_vec3_divs(v, length) : glms_vec3_zero();
}

static inline vec3s unit_axis(int axis)
{
    vec3s unit = {{0, 0, 0}};
    unit.raw[axis] = 1;
    return unit;
}

/* At right angles to a unit vector. */
static inline vec3s unit_across(vec3s unit)
{
    return glms_vec3_normalize(glms_vec3_cross(unit, unit_axis(fabsf(unit.z) < 0.9F ? 2 : 0)));
}
