#include "stage/geometry/primitives.h"

#include <string.h>

#include "stage/palette.h"
#include "stage/world_path.h"

static versors rotation_of(const Primitive *primitive)
{
    return glms_quat_init(primitive->rotation[0], primitive->rotation[1], primitive->rotation[2],
                          primitive->rotation[3]);
}

/* About the fixed x, then y, then z. */
static versors euler_to_quat(const double degrees[3])
{
    versors rotation = glms_quat_identity();
    for (int axis = 0; axis < 3; ++axis) {
        float radians = glm_rad((float)fmod(degrees[axis], 360));
        rotation = glms_quat_mul(glms_quatv(radians, unit_axis(axis)), rotation);
    }
    return rotation;
}

/* Rotates +y onto the axis or its opposite, whichever is nearer. That avoids the singularity at -y.
 */
static versors rotation_onto(vec3s axis)
{
    vec3s unit = glms_vec3_normalize(axis.y < 0 ? glms_vec3_negate(axis) : axis);
    return glms_quat_normalize(glms_quat_init(unit.z, 0, -unit.x, 1 + unit.y));
}

Primitive primitive_of_collider(const BaizeColliderDef *collider)
{
    Primitive primitive = {
        .center = to_vec3(collider->center),
        .radius = (float)collider->radius,
        .color = palette_collider(collider),
        .spots = collider->shape != BAIZE_SHAPE_BOX && path_turns(collider->path) ? 1.0F : 0.0F};
    versors rotation = glms_quat_identity();
    if (collider->shape == BAIZE_SHAPE_CAPSULE) {
        vec3s axis = glms_vec3_sub(to_vec3(collider->b), to_vec3(collider->a));
        primitive.center = along(to_vec3(collider->a), axis, 0.5F);
        primitive.half.y = glms_vec3_norm(axis) / 2;
        rotation = rotation_onto(axis);
    } else if (collider->shape == BAIZE_SHAPE_BOX) {
        vec3s half = glms_vec3_scale(to_vec3(collider->box_size), 0.5F);
        primitive.radius =
            0.04F * glms_vec3_min(half); /* just enough for the edges to catch light */
        primitive.half = glms_vec3_subs(half, primitive.radius);
        rotation = euler_to_quat(collider->rotate);
    }
    memcpy(primitive.rotation, rotation.raw, sizeof primitive.rotation);
    return primitive;
}

Primitive primitive_of_ball(const BaizeScene *scene, uint32_t index, const BaizeBallState *state)
{
    const BaizeBallDef *ball = baize_scene_ball(scene, index);
    const BaizeTableDef *table = baize_scene_table(scene);
    Primitive primitive = {.center = to_vec3(state->position),
                           .radius = (float)ball->radius,
                           .color = palette_ball(scene, index),
                           .spots = 1,
                           .polish = 1,
                           .number = (float)ball->number,
                           .is_hidden = state->motion == BAIZE_BALL_POCKETED && table &&
                                        table->pockets == BAIZE_POCKETS_CLOSED};
    for (int i = 0; i < 4; ++i) {
        primitive.rotation[i] = (float)state->orientation[i];
    }
    return primitive;
}

Plane plane_of_collider(const BaizeColliderDef *collider)
{
    vec3s normal = to_unit_vec3(collider->normal);
    return (Plane){.point = to_vec3(collider->center),
                   .normal = normal,
                   .across = unit_across(normal),
                   .color = palette_collider(collider)};
}

void primitive_move(Primitive *primitive, const BaizePose *pose)
{
    versors rotation = glms_quat_mul(to_quat(pose->orientation), rotation_of(primitive));
    primitive->center = to_vec3(pose->position);
    memcpy(primitive->rotation, rotation.raw, sizeof primitive->rotation);
}

void plane_move(Plane *plane, const BaizePose *pose)
{
    versors rotation = to_quat(pose->orientation);
    plane->point = to_vec3(pose->position);
    plane->normal = glms_quat_rotatev(rotation, plane->normal);
    plane->across = glms_quat_rotatev(rotation, plane->across);
}

vec3s primitive_corner(const Primitive *primitive, int corner)
{
    vec3s signs = {{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}};
    return glms_vec3_add(
        primitive->center,
        glms_quat_rotatev(rotation_of(primitive), glms_vec3_mul(primitive->half, signs)));
}

float primitive_distance(const Primitive *primitive, vec3s point)
{
    vec3s local = glms_quat_rotatev(glms_quat_conjugate(rotation_of(primitive)),
                                    glms_vec3_sub(point, primitive->center));
    vec3s beyond = glms_vec3_sub(glms_vec3_abs(local), primitive->half);
    return glms_vec3_norm(glms_vec3_maxv(beyond, glms_vec3_zero())) - primitive->radius;
}
