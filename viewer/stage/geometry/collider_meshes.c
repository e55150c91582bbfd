#include "stage/geometry/collider_meshes.h"

#include <stdlib.h>

#include "base/error.h"
#include "stage/palette.h"

/* `points` gets one for each corner. */
static BaizeStatus place_corners(const Body *body, const BaizeScene *scene, double time,
                                 vec3s *points, BaizeError *error)
{
    uint32_t count =
        baize_mesh_def(baize_scene_collider(scene, body->collider)->mesh)->vertex_count;
    double *xyz = calloc(count, 3 * sizeof *xyz);
    if (!xyz) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status =
        baize_scene_collider_positions(scene, body->collider, time, xyz, count, error);
    for (size_t i = 0; status == BAIZE_OK && i < body->corner_count; ++i) {
        points[i] = narrow(xyz + 3 * (size_t)body->vertices[i]);
    }
    free(xyz);
    return status;
}

static BaizeStatus cut_into_triangles(Body *body, const BaizeMesh *whole, BaizeError *error)
{
    const BaizeMeshDef *mesh = baize_mesh_def(whole);
    size_t count = 3 * (mesh->face_starts[mesh->face_count] - 2 * (size_t)mesh->face_count);
    if (count > INT32_MAX) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "a collider has too many triangles for OpenGL");
    }
    body->corner_count = (uint32_t)count;
    body->vertices = calloc(count, sizeof *body->vertices);
    if (!body->vertices) {
        return FAIL_MEMORY(error);
    }
    TRY(baize_mesh_triangulate(whole, body->vertices, count, error));
    for (size_t i = 0; i < count; ++i) {
        body->vertices[i] = mesh->corners[body->vertices[i]];
    }
    return BAIZE_OK;
}

static BaizeStatus find_creases(Body *body, const BaizeScene *scene, BaizeError *error)
{
    body->shares = calloc(body->corner_count, sizeof *body->shares);
    vec3s *points = calloc(body->corner_count, sizeof *points);
    BaizeStatus status =
        body->shares && points ? place_corners(body, scene, 0, points, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = creases_find(points, body->corner_count, body->shares, error);
    }
    free(points);
    return status;
}

BaizeStatus bodies_list(Bodies *bodies, const BaizeScene *scene, BaizeError *error)
{
    uint32_t colliders = baize_scene_collider_count(scene);
    bodies->items = calloc((size_t)colliders + 1, sizeof *bodies->items);
    if (!bodies->items) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < colliders; ++i) {
        const BaizeColliderDef *collider = baize_scene_collider(scene, i);
        if (collider->shape == BAIZE_SHAPE_MESH) {
            Body *body = &bodies->items[bodies->count++];
            *body = (Body){.collider = i, .moves = collider->path || collider->cache};
            TRY(cut_into_triangles(body, collider->mesh, error));
            TRY(find_creases(body, scene, error));
        }
    }
    return BAIZE_OK;
}

void bodies_free(Bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->count; ++i) {
        free(bodies->items[i].vertices);
        free(bodies->items[i].shares);
    }
    free(bodies->items);
}

/* Triangles count by area as well as angle, so that a narrow bevel does not bend a wide face.
 * `sums` has a zero for each corner. */
static void add_triangles(const Body *body, const vec3s *points, vec3s *sums, Coat coat,
                          Facets *facets)
{
    for (size_t first = 0; first < body->corner_count; first += 3) {
        vec3s area = triangle_area(points + first);
        for (size_t k = 0; k < 3; ++k) {
            Share share = body->shares[first + k];
            sums[share.fan] = along(sums[share.fan], area, share.weight);
        }
    }
    for (size_t first = 0; first < body->corner_count; first += 3) {
        vec3s normals[3];
        for (size_t k = 0; k < 3; ++k) {
            Share share = body->shares[first + k];
            normals[k] = glms_vec3_scale(unit_or_zero(sums[share.fan]), copysignf(1, share.weight));
        }
        facets_add_triangle(facets, points + first, normals, coat);
    }
}

BaizeStatus body_shape(const Body *body, const BaizeScene *scene, double time, Facets *facets,
                       BaizeError *error)
{
    vec3s *points = calloc(body->corner_count, 2 * sizeof *points);
    if (!points) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = place_corners(body, scene, time, points, error);
    if (status == BAIZE_OK) {
        Coat coat = {palette_collider(baize_scene_collider(scene, body->collider)), FINISH_SATIN};
        facets->count = 0;
        add_triangles(body, points, points + body->corner_count, coat, facets);
    }
    free(points);
    return status == BAIZE_OK && facets->is_short ? FAIL_MEMORY(error) : status;
}
