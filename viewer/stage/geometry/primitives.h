/* Colliders and balls as shapes to draw. */
#pragma once

#include "baize/world.h"

#include "stage/geometry/vectors.h"

/* Everything within `radius` of a box. The box of a sphere is a point and that of a capsule a
 * line, so one mesh and one draw call serve for all. */
typedef struct Primitive {
    vec3s center;
    vec3s half; /* of the box's sides */
    vec3s color;
    float rotation[4]; /* a quaternion: x, y, z, w */
    float radius;
    float spots;    /* 1 on a ball or a round collider that turns, to show its spin */
    float polish;   /* 1 on a ball */
    float number;   /* painted on a ball in place of spots; 0 for none */
    bool is_hidden; /* inside a closed pocket */
} Primitive;

typedef struct Plane {
    vec3s point;
    vec3s normal; /* unit */
    vec3s across; /* unit, along its rulings */
    vec3s color;
} Plane;

/* Whether a collider is a rounded box. A plane is drawn as a Plane, and any other shape as a mesh.
 */
static inline bool is_primitive(const BaizeColliderDef *collider)
{
    return collider->shape == BAIZE_SHAPE_SPHERE || collider->shape == BAIZE_SHAPE_CAPSULE ||
           collider->shape == BAIZE_SHAPE_BOX;
}

/* As it is defined. Of a collider that is no primitive, only the centre means anything. */
Primitive primitive_of_collider(const BaizeColliderDef *collider);
Primitive primitive_of_ball(const BaizeScene *scene, uint32_t index, const BaizeBallState *state);
Plane plane_of_collider(const BaizeColliderDef *collider);

/* Takes a collider from how it is defined to a pose of baize_scene_collider_pose. */
void primitive_move(Primitive *primitive, const BaizePose *pose);
void plane_move(Plane *plane, const BaizePose *pose);

/* `corner` is 0 to 7, of the box without its radius. */
vec3s primitive_corner(const Primitive *primitive, int corner);
/* From the surface; 0 or less inside. */
float primitive_distance(const Primitive *primitive, vec3s point);
