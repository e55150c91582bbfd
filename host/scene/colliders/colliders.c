/* Adding colliders and balls to a scene. */
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "scene/balls/ball_place.h"
#include "scene/colliders/mesh_collider.h"
#include "scene/constraints/path.h"
#include "scene/constraints/path_check.h"
#include "scene/limits.h"
#include "scene/scene.h"

static BaizeStatus adopt_plane(const BaizeColliderDef *given, BaizeColliderDef *kept,
                               BaizeError *error)
{
    TRY(scene_check_numbers(given->center, 3, RANGE_COORDINATE, "plane.point", error));
    TRY(scene_check_numbers(given->normal, 3, (Range){-1e100, 1e100, ""}, "plane.normal", error));
    if (vector_length(given->normal) < 1e-100) {
        return FAIL_KEY(error, "plane.normal",
                        "plane.normal is zero; give the direction that the plane faces");
    }
    memcpy(kept->center, given->center, sizeof kept->center);
    memcpy(kept->normal, given->normal, sizeof kept->normal);
    return BAIZE_OK;
}

/* Takes only the shape's own fields, so that whatever the others held reaches neither the solver
 * nor the scene's hash. */
static BaizeStatus adopt_shape(const BaizeScene *scene, const BaizeColliderDef *given,
                               BaizeColliderDef *kept, BaizeError *error)
{
    kept->shape = given->shape;
    switch (given->shape) {
    case BAIZE_SHAPE_PLANE:
        return adopt_plane(given, kept, error);
    case BAIZE_SHAPE_SPHERE:
        memcpy(kept->center, given->center, sizeof kept->center);
        kept->radius = given->radius;
        TRY(scene_check_numbers(kept->center, 3, RANGE_COORDINATE, "sphere.center", error));
        return scene_check_number(kept->radius, RANGE_LENGTH, "sphere.radius", error);
    case BAIZE_SHAPE_CAPSULE:
        memcpy(kept->a, given->a, sizeof kept->a);
        memcpy(kept->b, given->b, sizeof kept->b);
        kept->radius = given->radius;
        TRY(scene_check_numbers(kept->a, 3, RANGE_COORDINATE, "capsule.a", error));
        TRY(scene_check_numbers(kept->b, 3, RANGE_COORDINATE, "capsule.b", error));
        return scene_check_number(kept->radius, RANGE_LENGTH, "capsule.radius", error);
    case BAIZE_SHAPE_BOX:
        memcpy(kept->center, given->center, sizeof kept->center);
        memcpy(kept->box_size, given->box_size, sizeof kept->box_size);
        memcpy(kept->rotate, given->rotate, sizeof kept->rotate);
        TRY(scene_check_numbers(kept->center, 3, RANGE_COORDINATE, "box.center", error));
        TRY(scene_check_numbers(kept->box_size, 3, RANGE_LENGTH, "box.size", error));
        return scene_check_numbers(kept->rotate, 3, RANGE_ANGLE, "rotate", error);
    case BAIZE_SHAPE_MESH:
        return scene_mesh_collider_adopt(scene, given, kept, error);
    }
    return FAIL_KEY(error, "shape", "shape is %d, which is no BaizeShape", (int)given->shape);
}

static BaizeStatus keep_collider(BaizeScene *scene, const BaizeColliderDef *given,
                                 BaizeColliderDef *kept, Welds *welds, BaizeError *error)
{
    TRY(adopt_shape(scene, given, kept, error));
    TRY(kept->mesh != NULL ? scene_mesh_collider_weld(kept, welds, error) : BAIZE_OK);
    TRY(scene_check_number(given->friction, RANGE_FRICTION, "friction", error));
    TRY(scene_check_number(given->restitution, RANGE_RESTITUTION, "restitution", error));
    TRY(scene_check_number(given->rolling_friction, RANGE_FRICTION, "rolling_friction", error));
    TRY(scene_check_number(given->spin_decay, RANGE_SPIN_DECAY, "spin_decay", error));
    TRY(scene_check_color(given->color, error));
    memcpy(kept->color, given->color, sizeof kept->color);
    kept->friction = given->friction;
    kept->restitution = given->restitution;
    kept->rolling_friction = given->rolling_friction;
    kept->spin_decay = given->spin_decay;
    kept->name = given->name;
    TRY(scene_keep_name(scene, &kept->name, error));
    BaizePathDef *path = NULL;
    TRY(path_adopt(given->path, true, &path, error));
    kept->path = path;
    PathOwner owner = {"collider", scene->colliders.count, kept->name, false};
    TRY(path_warn(path, owner, &scene->warnings, error));
    TRY(kept->mesh != NULL ? scene_mesh_collider_warn(scene, kept, error) : BAIZE_OK);
    TRY(ARRAY_PUSH(scene->collider_welds, *welds, error));
    return ARRAY_PUSH(scene->colliders, *kept, error);
}

BaizeStatus baize_scene_add_collider(BaizeScene *scene, const BaizeColliderDef *def,
                                     BaizeError *error)
{
    BaizeColliderDef given = BAIZE_COLLIDER_DEF_INIT;
    TRY(scene_adopt(scene, &given, def, "BaizeColliderDef", error));
    BaizeColliderDef kept = BAIZE_COLLIDER_DEF_INIT;
    Welds welds = {0};
    BaizeStatus status = keep_collider(scene, &given, &kept, &welds, error);
    if (status != BAIZE_OK) {
        scene->collider_welds.count = scene->colliders.count;
        free(welds.lowest);
        collider_free(&kept);
    }
    return status;
}

BaizeStatus baize_scene_add_ball(BaizeScene *scene, const BaizeBallDef *def, BaizeError *error)
{
    BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    TRY(scene_adopt(scene, &ball, def, "BaizeBallDef", error));
    if (scene->balls.count == SCENE_MAX_BALLS) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "a scene may have at most %u balls",
                    SCENE_MAX_BALLS);
    }
    TRY(scene_check_numbers(ball.position, 3, RANGE_COORDINATE, "position", error));
    TRY(scene_check_numbers(ball.velocity, 3, RANGE_VELOCITY, "velocity", error));
    TRY(scene_check_numbers(ball.spin, 3, (Range){-1e6, 1e6, " rad/s"}, "spin", error));
    TRY(scene_check_number(ball.radius, RANGE_LENGTH, "radius", error));
    TRY(scene_check_number(ball.mass, (Range){1e-9, 1e9, " kg"}, "mass", error));
    TRY(scene_check_number(ball.friction, RANGE_FRICTION, "friction", error));
    TRY(scene_check_number(ball.restitution, RANGE_RESTITUTION, "restitution", error));
    TRY(scene_check_color(ball.color, error));
    TRY(scene_check_number(ball.number, (Range){0, SCENE_MAX_BALL_NUMBER, ""}, "number", error));
    TRY(scene_keep_name(scene, &ball.name, error));
    BaizePathDef *path = NULL;
    TRY(path_adopt(ball.path, false, &path, error));
    ball.path = path;
    PathOwner owner = {"ball", scene->balls.count, ball.name, false};
    BaizeStatus status = path_warn(path, owner, &scene->warnings, error);
    if (status == BAIZE_OK) {
        status = scene_ball_place(scene, &ball, error);
    }
    if (status == BAIZE_OK) {
        status = ARRAY_PUSH(scene->balls, ball, error);
    }
    if (status != BAIZE_OK) {
        free(path);
    }
    return status;
}
