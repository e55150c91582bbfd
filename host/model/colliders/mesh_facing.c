#include "model/colliders/mesh_facing.h"

#include <stdlib.h>

#include "model/contact/patches.h"

#include "kernels/math/union_find.h"

/* A component with holes still counts as solid if boundary length^2 < this * area. */
#define MAX_OPEN 0.25
#define SAMPLES 15 /* particles that are tested for starting inside */

/* A connected component, stored at its lowest vertex. */
typedef struct Component {
    int leader;
    bool is_tangled;
    double area;
    double volume;
    double rim;
    int windings[SAMPLES];
} Component;

/* Winding number: 1 if a ray from the origin leaves through the triangle's front, -1 if it enters,
 * and 0 if it misses. The ray is slanted, so that it does not run along a box's edges. */
static int ray_crossing(const Vec3 *p)
{
    Vec3 ray = vec3(0.2817, 0.9033, 0.3235);
    int turns = 0;
    for (int k = 0; k < 3; ++k) {
        turns += dot3(ray, cross3(p[k], p[(k + 1) % 3])) > 0 ? 1 : -1;
    }
    double volume = dot3(p[0], cross3(p[1], p[2]));
    return turns == 3 && volume > 0 ? 1 : turns == -3 && volume < 0 ? -1 : 0;
}

static void add_triangle(const Model *model, const MeshCollider *mesh, size_t first,
                         const char *rims, const Vec3 *samples, Component *parts)
{
    const uint32_t *vertices = mesh->corners.items + first;
    int leader = leader_of(SETS_OF(parts), (int)vertices[0]);
    Component *part = &parts[leader];
    Vec3 p[3];
    for (int k = 0; k < 3; ++k) {
        p[k] = start_position(model, mesh->first_slot + (int)vertices[k]);
    }
    Vec3 normal = cross3(sub(p[1], p[0]), sub(p[2], p[0]));
    part->area += length_of(normal) / 2;
    part->volume += dot3(sub(p[0], start_position(model, mesh->first_slot + leader)), normal);
    for (size_t k = 0; k < 3; ++k) {
        part->rim += rims[first + k] == RIM_OPEN ? length_of(sub(p[(k + 1) % 3], p[k])) : 0;
        part->is_tangled = part->is_tangled || rims[first + k] == RIM_TANGLED;
    }
    for (int s = 0; s < SAMPLES; ++s) {
        part->windings[s] += ray_crossing(
            (const Vec3[]){sub(p[0], samples[s]), sub(p[1], samples[s]), sub(p[2], samples[s])});
    }
}

/* A component that most of the cloth starts inside is a container, not a solid. */
static int facing_of(const Component *part)
{
    int inside = 0;
    for (int s = 0; s < SAMPLES; ++s) {
        inside += part->windings[s] != 0;
    }
    if (part->is_tangled || part->rim * part->rim > MAX_OPEN * part->area || 2 * inside > SAMPLES) {
        return 0;
    }
    return (part->volume > 0) - (part->volume < 0);
}

static void face_patches(Model *model, const MeshCollider *mesh, size_t first_patch,
                         Component *parts)
{
    for (size_t p = first_patch; p < model->patches.count; ++p) {
        Patch *patch = &model->patches.items[p];
        for (int v = 0; v < patch_shape(model, p)->vertex_count; ++v) {
            int vertex = patch_slot(model, p, v) - mesh->first_slot;
            int facing = facing_of(&parts[leader_of(SETS_OF(parts), vertex)]);
            patch->facing = v == 0 || facing == patch->facing ? facing : 0;
        }
    }
}

BaizeStatus mesh_collider_find_facing(Model *model, const MeshCollider *mesh, size_t first_patch,
                                      BaizeError *error)
{
    int scene = mesh->scene;
    size_t first = cloth_first_vertex(model, model->scene_plans.items[scene].first_cloth);
    size_t count = model->scene_plans.items[scene].vertex_end - first;
    Vec3 samples[SAMPLES];
    for (size_t s = 0; s < SAMPLES; ++s) {
        /* The multiplier keeps them from lining up in a grid. */
        samples[s] = start_position(
            model, model->vertex_slots.items[first + (s * count / SAMPLES + s * s * 7) % count]);
    }
    Component *parts = calloc(mesh->vertex_count, sizeof *parts);
    Sides sides = {0};
    const uint32_t *corners = mesh->corners.items;
    uint32_t triangles = (uint32_t)(mesh->corners.count / 3);
    BaizeStatus status = parts != NULL
                             ? sides_survey(corners, triangles, mesh->vertex_count, &sides, error)
                             : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
            parts[v].leader = (int)v;
        }
        for (size_t k = 0; k < mesh->corners.count; ++k) {
            join_sets(SETS_OF(parts), (int)corners[k], (int)corners[k / 3 * 3]);
        }
        for (size_t k = 0; k < mesh->corners.count; k += 3) {
            add_triangle(model, mesh, k, sides.rims.items, samples, parts);
        }
        face_patches(model, mesh, first_patch, parts);
    }
    sides_free(&sides);
    free(parts);
    return status;
}
