/* The bounding boxes that the camera and the lights are fitted to. */
#pragma once

#include "stage/geometry/primitives.h"
#include "stage/geometry/surface.h"

typedef struct Bounds {
    vec3s low;
    vec3s high;
} Bounds;

Bounds bounds_empty(void);
bool bounds_is_empty(const Bounds *bounds);
/* Ignores a point that is not finite. */
void bounds_add(Bounds *bounds, vec3s point, float radius);
void bounds_add_primitive(Bounds *bounds, const Primitive *primitive);

vec3s bounds_center(const Bounds *bounds);
/* `corner` is 0 to 7. */
vec3s bounds_corner(const Bounds *bounds, int corner);
/* Never zero. */
float bounds_radius(const Bounds *bounds);

/* Of a pin's vertices as they start, or of the region that it will grasp. */
Bounds bounds_of_pin(const BaizeScene *scene, const Surface *surface, const BaizePinDef *pin);
/* Holds everything as it starts, along its path, and where it is likely to fall or swing to. Never
 * empty. */
BaizeStatus bounds_of_scene(const BaizeScene *scene, const Surface *surface, Bounds *bounds,
                            BaizeError *error);
