/* Pins that follow a collider. Each of their particles becomes one more point that the collider
 * carries, worked out here for every frame of its cache. */
#include <stdlib.h>

#include "model/box_tree.h"
#include "model/hulls.h"
#include "model/scene_hull.h"

#include "kernels/shapes.h"
#include "kernels/triangle.h"

/* A triangle that is thinner than this share of its length has no normal to speak of. */
#define THINNEST 1e-6

/* A hull as it starts, in its own frame. */
typedef struct Skin {
    const Model *model;
    const Hull *hull;
    FrameBlend start;
    double *positions;
    BoxTree tree;
} Skin;

/* A point of a triangle. */
typedef struct Foothold {
    const uint32_t *corners; /* NULL if there is none */
    Vec3 weights;
} Foothold;

typedef struct Axes {
    Vec3 along;
    Vec3 across;
    Vec3 normal;
} Axes;

/* Leaves them as they are, and returns false, if the triangle is too thin. */
static bool find_axes(const Vec3 corners[3], Axes *axes)
{
    Vec3 ab = sub(corners[1], corners[0]);
    Vec3 ac = sub(corners[2], corners[0]);
    Vec3 normal = cross3(ab, ac);
    if (!(length_of(normal) > THINNEST * (dot3(ab, ab) + dot3(ac, ac)))) {
        return false;
    }
    axes->along = scale(ab, 1 / length_of(ab));
    axes->normal = scale(normal, 1 / length_of(normal));
    axes->across = cross3(axes->normal, axes->along);
    return true;
}

static Vec3 point_at(const Model *model, const Cargo *cargo, FrameBlend at, uint32_t point)
{
    Vec3 from = spread3(cargo_point(model, cargo, at.from, point));
    return add_scaled(from, sub(spread3(cargo_point(model, cargo, at.to, point)), from), at.share);
}

static void corners_at(const Skin *skin, const uint32_t *vertices, FrameBlend at, Vec3 corners[3])
{
    for (int k = 0; k < 3; ++k) {
        corners[k] = point_at(skin->model, &skin->hull->cargo, at, vertices[k]);
    }
}

static double distance_to(const Bounds *bounds, Vec3 p)
{
    const double xyz[3] = {p.x, p.y, p.z};
    double beyond[3];
    for (int axis = 0; axis < 3; ++axis) {
        beyond[axis] = fmax(fmax(bounds->low[axis] - xyz[axis], xyz[axis] - bounds->high[axis]), 0);
    }
    return vector_length(beyond);
}

static Foothold nearest_foothold(const Skin *skin, Vec3 p)
{
    Foothold nearest = {0};
    double least_distance = HUGE_VAL;
    for (uint32_t n = 0; n < skin->tree.nodes.count;) {
        const BoxNode *node = &skin->tree.nodes.items[n];
        if (distance_to(&node->bounds, p) >= least_distance) {
            n = node->after;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; ++i) {
            const uint32_t *vertices =
                skin->hull->corners.items + 3 * (size_t)skin->tree.order.items[i];
            Vec3 c[3];
            corners_at(skin, vertices, skin->start, c);
            Vec3 weights = nearest_weights(sub(c[0], p), sub(c[1], c[0]), sub(c[2], c[0]));
            double distance = length_of(sub(blend(c[0], c[1], c[2], weights), p));
            Axes axes;
            if (distance < least_distance && find_axes(c, &axes)) {
                least_distance = distance;
                nearest = (Foothold){vertices, weights};
            }
        }
        ++n;
    }
    return nearest;
}

/* Takes a point that is at `p` in all its frames, and has it go with the skin instead. */
static void attach(const Skin *skin, const Cargo *cargo, uint32_t point, Vec3 p)
{
    Foothold foothold = nearest_foothold(skin, p);
    if (foothold.corners == NULL) {
        return;
    }
    Vec3 c[3];
    Axes axes = {0};
    corners_at(skin, foothold.corners, skin->start, c);
    find_axes(c, &axes);
    Vec3 way = sub(p, blend(c[0], c[1], c[2], foothold.weights));
    Vec3 offset = vec3(dot3(way, axes.along), dot3(way, axes.across), dot3(way, axes.normal));
    for (uint32_t frame = 0; frame < (uint32_t)cargo->carry.frames; ++frame) {
        corners_at(skin, foothold.corners, just_frame(frame), c);
        find_axes(c, &axes);
        store3(cargo_point(skin->model, cargo, frame, point), 1,
               add(blend(c[0], c[1], c[2], foothold.weights),
                   blend(axes.along, axes.across, axes.normal, offset)));
    }
    /* Where time 0 is between two frames, a straight line cuts the corner. */
    Vec3 miss = sub(p, point_at(skin->model, cargo, skin->start, point));
    for (uint32_t frame = 0; frame < (uint32_t)cargo->carry.frames; ++frame) {
        Real *xyz = cargo_point(skin->model, cargo, frame, point);
        store3(xyz, 1, add(spread3(xyz), miss));
    }
}

static BaizeStatus attach_all(const Model *model, const BaizeColliderDef *def, const Cargo *cargo,
                              BaizeError *error)
{
    const Hull *hull = hull_of(model, (uint32_t)cargo->carry.collider);
    Skin skin = {.model = model,
                 .hull = hull,
                 .start = hull_blend_at(def, 0),
                 .positions = malloc(3 * sizeof(double) * hull->vertex_count)};
    if (skin.positions == NULL) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t v = 0; v < hull->vertex_count; ++v) {
        store3(skin.positions + 3 * (size_t)v, 1, point_at(model, &hull->cargo, skin.start, v));
    }
    const BaizeMeshDef mesh = {.vertex_count = hull->vertex_count,
                               .positions = skin.positions,
                               .face_count = (uint32_t)(hull->corners.count / 3),
                               .corners = hull->corners.items};
    BaizeStatus status = box_tree_build(&mesh, &skin.tree, error);
    for (uint32_t point = 0; status == BAIZE_OK && point < (uint32_t)cargo->carry.count; ++point) {
        attach(&skin, cargo, point, spread3(cargo_point(model, cargo, 0, point)));
    }
    box_tree_free(&skin.tree);
    free(skin.positions);
    return status;
}

/* Where a slot starts, in the frame of a collider as that starts. */
static Vec3 slot_within(const Model *model, const Collider *collider, int slot)
{
    Point p = point(load3(model->position.items + slot, model->stride),
                    load3(model->low.items + slot, model->stride));
    Vec3 arm = offset_from(p, collider_center(collider));
    return vec3(dot3(arm, spread3(collider->axes[0])), dot3(arm, spread3(collider->axes[1])),
                dot3(arm, spread3(collider->axes[2])));
}

/* It has a point for each of the pin's vertices, in their order. `cloth` is the world's number. */
static BaizeStatus add_follower(Model *model, const BaizeScene *scene, const BaizePinDef *pin,
                                size_t cloth, Cargo *cargo, BaizeError *error)
{
    const BaizeColliderDef *def = baize_scene_collider(scene, pin->collider);
    int scene_index = model->plans.items[cloth].ints.scene;
    int collider = model->scene_ints.items[scene_index].first_collider + (int)pin->collider;
    TRY(cargo_add(model, def, scene_index, collider, pin->vertex_count, cargo, error));
    for (uint32_t k = 0; k < pin->vertex_count; ++k) {
        int slot = model->vertex_slots.items[cloth_first_vertex(model, cloth) + pin->vertices[k]];
        model->carried_slots.items[(uint32_t)cargo->carry.first_slot + k] = slot;
        Vec3 p = slot_within(model, &model->colliders.items[collider], slot);
        for (uint32_t frame = 0; frame < hull_frame_count(def); ++frame) {
            store3(cargo_point(model, cargo, frame, k), 1, p);
        }
    }
    return hull_frame_count(def) > 1 ? attach_all(model, def, cargo, error) : BAIZE_OK;
}

BaizeStatus followers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error)
{
    size_t first_cloth = 0;
    for (size_t s = 0; s < model->clocks.count; ++s) {
        for (uint32_t p = 0; p < baize_scene_pin_count(scenes[s]); ++p) {
            const BaizePinDef *pin = baize_scene_pin(scenes[s], p);
            TRY(ARRAY_GROW(model->followers, 1, error));
            TRY(pin->follows ? add_follower(model, scenes[s], pin, first_cloth + pin->cloth,
                                            &ARRAY_LAST(model->followers), error)
                             : BAIZE_OK);
        }
        first_cloth += baize_scene_cloth_count(scenes[s]);
    }
    return BAIZE_OK;
}
