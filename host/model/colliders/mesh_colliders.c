/* A mesh collider is a hull: pinned slots with wedges, like a cloth that has no springs. Its
 * Collider gives it a pose, and carried_points its shape. So is the proxy of another collider. */
#include "model/colliders/mesh_colliders.h"

#include <stdlib.h>

#include "mesh/polygons.h"
#include "model/cloth/sheet.h"
#include "model/colliders/proxies.h"
#include "motion/trajectory.h"
#include "scene/colliders/mesh_collider.h"

HullSize hulls_size(const BaizeScene *scene)
{
    HullSize size = {0};
    for (uint32_t c = 0; c < baize_scene_collider_count(scene); ++c) {
        const BaizeColliderDef *def = baize_scene_collider(scene, c);
        if (def->mesh != NULL) {
            const BaizeMeshDef *mesh = baize_mesh_def(def->mesh);
            size.slots += whole_lanes(mesh->vertex_count);
            size.triangles += polygons_triangle_count(mesh);
            size.points += (uint64_t)hull_frame_count(def) * mesh->vertex_count;
        }
        size.slots += whole_lanes(proxy_vertex_count(scene, c));
    }
    return size;
}

const Hull *hull_of(const Model *model, uint32_t collider)
{
    for (size_t h = 0; h < model->hulls.count; ++h) {
        if (model->hulls.items[h].collider == (int)collider && !model->hulls.items[h].is_proxy) {
            return &model->hulls.items[h];
        }
    }
    return NULL;
}

BaizeStatus cargo_add(Model *model, const BaizeColliderDef *def, int scene, int collider,
                      size_t count, Cargo *cargo, BaizeError *error)
{
    uint32_t frames = hull_frame_count(def);
    if (model->carried_points.count + 3 * count * frames > INT32_MAX) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the colliders' caches have more points than a world holds");
    }
    *cargo = (Cargo){.carry = {.scene = scene,
                               .collider = collider,
                               .frames = (int)frames,
                               .frame_points = (int)count,
                               .first_point = (int)(model->carried_points.count / 3),
                               .first_slot = (int)model->carried_slots.count,
                               .count = (int)count}};
    if (frames > 1) {
        const BaizeCacheDef *cache = def->cache;
        double rate = model->clocks.items[scene].rate;
        CarryClock *clock = &cargo->clock;
        split_coordinate(cache->start * rate, &clock->start[0], &clock->start[1]);
        split_coordinate(cache->fps / rate, &clock->rate[0], &clock->rate[1]);
        cargo->end = ticks_of(fmax(cache->start + (frames - 1) / cache->fps, 0), rate);
    }
    TRY(ARRAY_GROW(model->carried_slots, count, error));
    return ARRAY_GROW(model->carried_points, 3 * count * frames, error);
}

static void store_frames(Model *model, const Hull *hull, const BaizeColliderDef *def)
{
    Rotation rotation = rotation_from_degrees(def->rotate);
    for (uint32_t frame = 0; frame < hull_frame_count(def); ++frame) {
        for (uint32_t v = 0; v < hull->vertex_count; ++v) {
            double p[3];
            hull_vertex(def, &rotation, just_frame(frame), v, p);
            store3(cargo_point(model, &hull->cargo, frame, v), 1,
                   sub(spread3(p), spread3(def->center)));
        }
    }
}

static void place_vertex(Model *model, const Hull *hull, size_t vertex, const double xyz[3])
{
    int slot = hull->first_slot + (int)vertex;
    model->inverse_mass.items[slot] = 0;
    model->carried_slots.items[(size_t)hull->cargo.carry.first_slot + vertex] = slot;
    for (int axis = 0; axis < 3; ++axis) {
        int at = axis * model->stride + slot;
        split_coordinate(xyz[axis], &model->position.items[at], &model->low.items[at]);
    }
}

static BaizeStatus place_vertices(Model *model, const Hull *hull, const BaizeScene *scene,
                                  uint32_t collider, BaizeError *error)
{
    double *xyz = malloc(3 * sizeof *xyz * hull->vertex_count);
    if (xyz == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status =
        baize_scene_collider_positions(scene, collider, 0, xyz, hull->vertex_count, error);
    for (size_t v = 0; status == BAIZE_OK && v < hull->vertex_count; ++v) {
        place_vertex(model, hull, v, xyz + 3 * v);
    }
    free(xyz);
    return status;
}

/* Moves the end of each corner's range on, and with `filling` puts the wedge there. */
static void visit_corners(Model *model, const Hull *hull, bool filling)
{
    for (size_t corner = 0; corner < hull->corners.count; ++corner) {
        int slots[3];
        for (size_t k = 0; k < 3; ++k) {
            slots[k] =
                hull->first_slot + (int)hull->corners.items[corner / 3 * 3 + (corner + k) % 3];
        }
        if (slots[0] != slots[1] && slots[1] != slots[2] && slots[2] != slots[0]) {
            int index = model->wedge_ranges.items[slots[0]].end++;
            if (filling) {
                model->wedges.items[index] = (Wedge){slots[0], {slots[1], slots[2]}, (int)corner};
            }
        }
    }
}

static BaizeStatus add_wedges(Model *model, const Hull *hull, BaizeError *error)
{
    if (model->wedges.count + hull->corners.count > INT32_MAX / 2) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the colliders have more triangles than a world holds");
    }
    TRY(ARRAY_GROW(model->wedge_ranges, (size_t)model->stride - model->wedge_ranges.count, error));
    visit_corners(model, hull, false);
    TRY(wedges_make_room(model, hull->first_slot, (int)whole_lanes(hull->vertex_count), error));
    visit_corners(model, hull, true);
    return BAIZE_OK;
}

/* An edge is at its longest in one of the frames. */
static void bound_edges(Model *model, const Hull *hull)
{
    const uint32_t *corners = hull->corners.items;
    Real *reach = model->reach.items + hull->first_slot;
    for (uint32_t frame = 0; frame < (uint32_t)hull->cargo.carry.frames; ++frame) {
        for (size_t corner = 0; corner < hull->corners.count; ++corner) {
            uint32_t a = corners[corner];
            uint32_t b = corners[corner / 3 * 3 + (corner + 1) % 3];
            double length = point_distance(cargo_point(model, &hull->cargo, frame, a),
                                           cargo_point(model, &hull->cargo, frame, b));
            reach[a] = fmax(reach[a], length);
            reach[b] = fmax(reach[b], length);
        }
    }
}

/* `collider` is the scene's own number for it. */
static BaizeStatus start_hull(Model *model, const BaizeColliderDef *def, int scene,
                              uint32_t collider, uint32_t vertex_count, BaizeError *error)
{
    const ClothInts *last = model->cloth_ints.count > 0 ? &ARRAY_LAST(model->cloth_ints) : NULL;
    ClothInts ints = {.scene = scene,
                      .first_slot = last != NULL ? last->first_slot + last->slots : 0,
                      .slots = (int)whole_lanes(vertex_count),
                      .collider = model->scene_ints.items[scene].first_collider + (int)collider,
                      .has_cache = def->cache != NULL,
                      .is_proxy = def->mesh == NULL};
    ClothReals reals = {.grip = sqrt(def->friction), .restitution = def->restitution};
    TRY(ARRAY_GROW(model->hulls, 1, error));
    Hull *hull = &ARRAY_LAST(model->hulls);
    *hull = (Hull){.scene = ints.scene,
                   .cloth = (int)model->cloth_ints.count,
                   .collider = ints.collider,
                   .first_slot = ints.first_slot,
                   .vertex_count = vertex_count,
                   .is_proxy = ints.is_proxy,
                   .moves = def->path != NULL || hull_frame_count(def) > 1};
    TRY(ARRAY_PUSH(model->cloth_ints, ints, error));
    TRY(ARRAY_PUSH(model->cloth_reals, reals, error));
    return cargo_add(model, def, scene, hull->collider, vertex_count, &hull->cargo, error);
}

static BaizeStatus add_mesh(Model *model, const BaizeScene *scene, int scene_index,
                            uint32_t collider, BaizeError *error)
{
    const BaizeColliderDef *def = baize_scene_collider(scene, collider);
    if (def->mesh == NULL) {
        return BAIZE_OK;
    }
    const BaizeMeshDef *mesh = baize_mesh_def(def->mesh);
    TRY(start_hull(model, def, scene_index, collider, mesh->vertex_count, error));
    Hull *hull = &ARRAY_LAST(model->hulls);
    TRY(ARRAY_GROW(hull->corners, 3 * polygons_triangle_count(mesh), error));
    hull->corners.count = hull_triangulate(scene, collider, hull->corners.items);
    store_frames(model, hull, def);
    if (model->reach.count > 0) {
        bound_edges(model, hull);
    }
    TRY(place_vertices(model, hull, scene, collider, error));
    return add_wedges(model, hull, error);
}

static BaizeStatus add_proxy(Model *model, const BaizeScene *scene, int scene_index,
                             uint32_t collider, BaizeError *error)
{
    uint32_t count = proxy_vertex_count(scene, collider);
    if (count == 0) {
        return BAIZE_OK;
    }
    TRY(start_hull(model, baize_scene_collider(scene, collider), scene_index, collider, count,
                   error));
    Hull *hull = &ARRAY_LAST(model->hulls);
    const Collider *shape = &model->colliders.items[hull->collider];
    for (uint32_t v = 0; v < count; ++v) {
        Real *own = cargo_point(model, &hull->cargo, 0, v);
        vector_put(own, proxy_vertex(shape, v));
        Vec3 p = add(spread3(shape->center), spread3(shape->center_low));
        for (int k = 0; k < 3; ++k) {
            p = add_scaled(p, spread3(shape->axes[k]), own[k]);
        }
        place_vertex(model, hull, v, (const double[]){p.x, p.y, p.z});
    }
    for (size_t k = 0; shape->shape == SHAPE_BOX && k < COUNT_OF(BOX_CORNERS); ++k) {
        TRY(ARRAY_PUSH(hull->corners, BOX_CORNERS[k], error));
    }
    return BAIZE_OK;
}

BaizeStatus hulls_add(Model *model, const BaizeScene *const *scenes, BaizeError *error)
{
    for (int proxies = 0; proxies < 2; ++proxies) {
        for (size_t s = 0; s < model->clocks.count; ++s) {
            for (uint32_t c = 0; c < baize_scene_collider_count(scenes[s]); ++c) {
                TRY((proxies ? add_proxy : add_mesh)(model, scenes[s], (int)s, c, error));
            }
        }
    }
    return BAIZE_OK;
}
