#include "model/colliders/analytic_colliders.h"

#include "base/maths.h"
#include "motion/trajectory.h"

/* Makes `v` a unit vector and returns its length; one of no length becomes +x. */
static double normalise(double v[3])
{
    double length = vector_length(v);
    for (int axis = 0; axis < 3; ++axis) {
        v[axis] = length > 0 ? v[axis] / length : axis == 0;
    }
    return length;
}

/* The second axis is the way out from the very core: as near to up as a right angle allows. */
static void shape_capsule(const double a[3], const double b[3], Collider *collider,
                          double center[3])
{
    double *along = collider->axes[0];
    for (int axis = 0; axis < 3; ++axis) {
        center[axis] = (a[axis] + b[axis]) / 2;
        along[axis] = b[axis] - a[axis];
    }
    collider->shape = SHAPE_CAPSULE;
    collider->half_size[0] = normalise(along) / 2;
    for (int axis = 0; axis < 3; ++axis) {
        collider->axes[1][axis] = (axis == 1) - along[1] * along[axis];
    }
    normalise(collider->axes[1]);
    vector_put(collider->axes[2], cross3(splat3(along), splat3(collider->axes[1])));
}

/* Only what follows a plane needs the axes that lie in it. */
static void complete_plane(Collider *collider)
{
    Vec3 up = splat3(collider->axes[1]);
    Vec3 along = unit(cross3(up, fabs(up.z) < 0.5 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vector_put(collider->axes[0], along);
    vector_put(collider->axes[2], cross3(along, up));
}

/* Gaps are rounded in proportion to the distance from a collider's centre, and a plane's can be any
 * of its points. This moves it to below the scene's first object, if that is far off. */
static void recentre_plane(const BaizeScene *scene, const double normal[3], double center[3])
{
    const BaizeClothDef *cloth = baize_scene_cloth(scene, 0);
    const BaizeBallDef *ball = baize_scene_ball(scene, 0);
    const double *near = cloth != NULL ? cloth->translate : ball != NULL ? ball->position : center;
    double height = 0;
    for (int axis = 0; axis < 3; ++axis) {
        height += (near[axis] - center[axis]) * normal[axis];
    }
    if (point_distance(near, center) > 10 + fabs(height)) {
        for (int axis = 0; axis < 3; ++axis) {
            center[axis] = near[axis] - height * normal[axis];
        }
    }
}

static Collider collider_of(const BaizeScene *scene, const BaizeColliderDef *def)
{
    Collider collider = {.sqrt_friction = sqrt(def->friction),
                         .restitution = def->restitution,
                         .rolling_friction = def->rolling_friction,
                         .spin_friction = spin_friction_of(def->spin_decay)};
    double center[3] = {def->center[0], def->center[1], def->center[2]};
    if (def->shape == BAIZE_SHAPE_PLANE) {
        collider.shape = SHAPE_PLANE;
        for (int axis = 0; axis < 3; ++axis) {
            collider.axes[1][axis] = def->normal[axis];
        }
        normalise(collider.axes[1]);
        complete_plane(&collider);
        recentre_plane(scene, collider.axes[1], center);
    } else if (def->shape == BAIZE_SHAPE_BOX) {
        collider.shape = SHAPE_BOX;
        Rotation rotation = rotation_from_degrees(def->rotate);
        for (int k = 0; k < 3; ++k) {
            collider.half_size[k] = def->box_size[k] / 2;
            for (int axis = 0; axis < 3; ++axis) {
                collider.axes[k][axis] = rotation.rows[axis][k];
            }
        }
    } else if (def->shape == BAIZE_SHAPE_MESH) {
        collider.shape = SHAPE_MESH;
        for (int k = 0; k < 3; ++k) {
            collider.half_size[k] = NO_EXTENT;
            collider.axes[k][k] = 1;
        }
    } else {
        bool sphere = def->shape == BAIZE_SHAPE_SPHERE;
        shape_capsule(sphere ? def->center : def->a, sphere ? def->center : def->b, &collider,
                      center);
        collider.radius = def->radius;
    }
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(center[axis], &collider.center[axis], &collider.center_low[axis]);
    }
    return collider;
}

void collider_middle(const BaizeColliderDef *def, double middle[3])
{
    for (int axis = 0; axis < 3; ++axis) {
        middle[axis] = def->shape == BAIZE_SHAPE_CAPSULE ? (def->a[axis] + def->b[axis]) / 2
                                                         : def->center[axis];
    }
}

Collider collider_posed(const RestCollider *rest, const BaizePose *pose)
{
    Collider collider = rest->collider;
    Quaternion orientation = quaternion_at(pose->orientation);
    Vec3 aside =
        sub(add(splat3(collider.center), splat3(collider.center_low)), splat3(rest->middle));
    vector_put(collider.center, add(splat3(pose->position), rotated(orientation, aside)));
    vector_put(collider.center_low, zero3());
    for (int k = 0; k < 3; ++k) {
        vector_put(collider.axes[k], rotated(orientation, splat3(collider.axes[k])));
    }
    return collider;
}

static RestCollider rest_of(const BaizeScene *scene, uint32_t collider)
{
    RestCollider rest = {.collider = collider_of(scene, baize_scene_collider(scene, collider))};
    collider_middle(baize_scene_collider(scene, collider), rest.middle);
    return rest;
}

BaizeStatus collider_at(const BaizeScene *scene, uint32_t collider, double time, Collider *posed,
                        BaizeError *error)
{
    BaizePose pose;
    TRY(baize_scene_collider_pose(scene, collider, time, &pose, error));
    RestCollider rest = rest_of(scene, collider);
    *posed = collider_posed(&rest, &pose);
    return BAIZE_OK;
}

BaizeStatus colliders_add(Model *model, const BaizeScene *scene, BaizeError *error)
{
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        TRY(ARRAY_PUSH(model->rest_colliders, rest_of(scene, c), error));
        /* As its path has it at the start, which is what cloth may have to get out of. */
        TRY(ARRAY_GROW(model->colliders, 1, error));
        TRY(collider_at(scene, c, 0, &ARRAY_LAST(model->colliders), error));
    }
    return BAIZE_OK;
}
