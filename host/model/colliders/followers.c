/* Pins that follow a collider. Each of their particles becomes one more point that the collider
 * carries, worked out here for every frame of its cache.
 *
 * A particle keeps its offset from the nearest point of the skin. The offset is a lever on whatever
 * turns it, so it turns with a region of skin that is wider than the lever is long, by the rotation
 * that fits that region best (shape matching). */
#include <stdlib.h>

#include "base/maths.h"
#include "mesh/bvh.h"
#include "model/colliders/mesh_colliders.h"
#include "scene/colliders/mesh_collider.h"

#include "kernels/colliders/shapes.h"
#include "kernels/math/closest_point.h"

/* A triangle that is thinner than this share of its length has no normal to speak of. */
#define THINNEST 1e-6
/* A region's radius, in lengths of the offset. A ripple then turns the offset's end by less than
 * its own height. */
#define REGION_RADIUS 2
/* Of a region with more vertices, at most this many are fitted. */
#define MOST_SAMPLES 256

typedef struct Sample {
    uint32_t vertex;
    double weight;
    Vec3 arm; /* from the region's centroid, at the start */
} Sample;

/* A hull as it starts, in its own frame. */
typedef struct Skin {
    const Model *model;
    const Hull *hull;
    FrameBlend start;
    double *positions;
    BoxTree tree;
    ARRAY(Sample) region;
    uint32_t *places; /* per vertex: its place in the region + 1, while that is being found */
} Skin;

/* A point of a triangle. */
typedef struct Foothold {
    const uint32_t *corners; /* NULL if there is none */
    Vec3 weights;
    double distance;
    double area; /* of the triangle; 0 if it is too thin */
} Foothold;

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

static Foothold foothold_on(const Skin *skin, uint32_t triangle, Vec3 p)
{
    Foothold foothold = {.corners = skin->hull->corners.items + 3 * (size_t)triangle};
    Vec3 c[3];
    corners_at(skin, foothold.corners, skin->start, c);
    Vec3 ab = sub(c[1], c[0]);
    Vec3 ac = sub(c[2], c[0]);
    foothold.weights = nearest_weights(sub(c[0], p), ab, ac);
    foothold.distance = length_of(sub(blend(c[0], c[1], c[2], foothold.weights), p));
    double twice_area = length_of(cross3(ab, ac));
    foothold.area = twice_area > THINNEST * (dot3(ab, ab) + dot3(ac, ac)) ? twice_area / 2 : 0;
    return foothold;
}

static Foothold nearest_foothold(const Skin *skin, Vec3 p)
{
    Foothold nearest = {.distance = HUGE_VAL};
    for (uint32_t n = 0; n < skin->tree.nodes.count;) {
        const BoxNode *node = &skin->tree.nodes.items[n];
        if (distance_to(&node->bounds, p) >= nearest.distance) {
            n = node->after;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; ++i) {
            Foothold foothold = foothold_on(skin, skin->tree.order.items[i], p);
            nearest =
                foothold.distance < nearest.distance && foothold.area > 0 ? foothold : nearest;
        }
        ++n;
    }
    return nearest;
}

static Vec3 foothold_at(const Skin *skin, Foothold foothold, FrameBlend at)
{
    Vec3 c[3];
    corners_at(skin, foothold.corners, at, c);
    return blend(c[0], c[1], c[2], foothold.weights);
}

static BaizeStatus take_corners(Skin *skin, const uint32_t *corners, BaizeError *error)
{
    for (int k = 0; k < 3; ++k) {
        if (skin->places[corners[k]] == 0) {
            TRY(ARRAY_PUSH(skin->region, (Sample){.vertex = corners[k]}, error));
            skin->places[corners[k]] = (uint32_t)skin->region.count;
        }
    }
    return BAIZE_OK;
}

/* It spreads through the mesh, so that a limb which is only near has no part in it. A vertex weighs
 * by the area of its triangles, which count for less the farther out they are. */
static BaizeStatus find_region(Skin *skin, Foothold foothold, BaizeError *error)
{
    const Model *model = skin->model;
    Vec3 center = foothold_at(skin, foothold, skin->start);
    double radius = fmax(REGION_RADIUS * foothold.distance, THINNEST * sqrt(foothold.area));
    skin->region.count = 0;
    TRY(take_corners(skin, foothold.corners, error));
    for (size_t i = 0; i < skin->region.count; ++i) {
        WedgeRange range =
            model->wedge_ranges.items[skin->hull->first_slot + (int)skin->region.items[i].vertex];
        for (int w = range.first; w < range.end; ++w) {
            Foothold other = foothold_on(skin, (uint32_t)model->wedges.items[w].corner / 3, center);
            double fade = 1 - other.distance * other.distance / (radius * radius);
            if (fade > 0) {
                skin->region.items[i].weight += other.area * fade * fade;
                TRY(take_corners(skin, other.corners, error));
            }
        }
    }
    for (size_t i = 0; i < skin->region.count; ++i) {
        skin->places[skin->region.items[i].vertex] = 0;
    }
    return BAIZE_OK;
}

/* Thins the region out, and gives its samples their arms. */
static void sample_region(Skin *skin)
{
    Sample *samples = skin->region.items;
    size_t stride = skin->region.count / MOST_SAMPLES + 1;
    skin->region.count = (skin->region.count + stride - 1) / stride;
    Vec3 sum = zero3();
    double weight = 0;
    for (size_t i = 0; i < skin->region.count; ++i) {
        samples[i] = samples[i * stride];
        samples[i].arm = spread3(skin->positions + 3 * (size_t)samples[i].vertex);
        sum = add_scaled(sum, samples[i].arm, samples[i].weight);
        weight += samples[i].weight;
    }
    for (size_t i = 0; i < skin->region.count; ++i) {
        samples[i].arm = sub_scaled(samples[i].arm, sum, 1 / weight);
    }
}

/* From the start to a frame. It stays as it is if the region has shrunk to a line. */
static void fit_rotation(const Skin *skin, uint32_t frame, Rotation *rotation)
{
    double covariance[3][3] = {{0}};
    for (size_t i = 0; i < skin->region.count; ++i) {
        Sample sample = skin->region.items[i];
        const Real *xyz = cargo_point(skin->model, &skin->hull->cargo, frame, sample.vertex);
        for (int axis = 0; axis < 3; ++axis) {
            covariance[axis][0] += sample.weight * xyz[axis] * sample.arm.x;
            covariance[axis][1] += sample.weight * xyz[axis] * sample.arm.y;
            covariance[axis][2] += sample.weight * xyz[axis] * sample.arm.z;
        }
    }
    (void)rotation_nearest((const double(*)[3])covariance, rotation);
}

/* Takes a point that is at `p` in all its frames, and has it go with the skin instead. */
static BaizeStatus attach(Skin *skin, const Cargo *cargo, uint32_t point, Vec3 p, BaizeError *error)
{
    Foothold foothold = nearest_foothold(skin, p);
    if (foothold.corners == NULL) {
        return BAIZE_OK;
    }
    TRY(find_region(skin, foothold, error));
    sample_region(skin);
    Vec3 offset = sub(p, foothold_at(skin, foothold, skin->start));
    Rotation rotation = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t frame = 0; frame < (uint32_t)cargo->carry.frames; ++frame) {
        fit_rotation(skin, frame, &rotation);
        double turned[3] = {offset.x, offset.y, offset.z};
        rotation_apply(&rotation, turned, turned);
        store3(cargo_point(skin->model, cargo, frame, point), 1,
               add(foothold_at(skin, foothold, just_frame(frame)), spread3(turned)));
    }
    /* Where time 0 is between two frames, a straight line cuts the corner. */
    Vec3 miss = sub(p, point_at(skin->model, cargo, skin->start, point));
    for (uint32_t frame = 0; frame < (uint32_t)cargo->carry.frames; ++frame) {
        Real *xyz = cargo_point(skin->model, cargo, frame, point);
        store3(xyz, 1, add(spread3(xyz), miss));
    }
    return BAIZE_OK;
}

static BaizeStatus attach_all(const Model *model, const BaizeColliderDef *def, const Cargo *cargo,
                              BaizeError *error)
{
    const Hull *hull = hull_of(model, (uint32_t)cargo->carry.collider);
    Skin skin = {.model = model,
                 .hull = hull,
                 .start = hull_blend_at(def, 0),
                 .positions = malloc(3 * sizeof(double) * hull->vertex_count),
                 .places = calloc(hull->vertex_count, sizeof(uint32_t))};
    if (skin.positions == NULL || skin.places == NULL) {
        free(skin.positions);
        free(skin.places);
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
        status = attach(&skin, cargo, point, spread3(cargo_point(model, cargo, 0, point)), error);
    }
    box_tree_free(&skin.tree);
    free(skin.positions);
    free(skin.places);
    free(skin.region.items);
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
