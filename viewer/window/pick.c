#include "window/pick.h"

#include <stdlib.h>

#include "base/error.h"

/* Moller and Trumbore's test, from either side. cglm's has a threshold in absolute units, which
 * rejects every triangle of a fine cloth. The margin closes the cracks between neighbours. */
static float distance_to_triangle(Ray ray, const vec3s corners[3])
{
    const float margin = 1e-3F;
    vec3s first = glms_vec3_sub(corners[1], corners[0]);
    vec3s second = glms_vec3_sub(corners[2], corners[0]);
    vec3s offset = glms_vec3_sub(ray.origin, corners[0]);
    vec3s p = glms_vec3_cross(ray.direction, second);
    vec3s q = glms_vec3_cross(offset, first);
    float scale = 1 / glms_vec3_dot(first, p);
    float u = scale * glms_vec3_dot(offset, p);
    float v = scale * glms_vec3_dot(ray.direction, q);
    float distance = scale * glms_vec3_dot(second, q);
    return u >= -margin && v >= -margin && u + v <= 1 + margin && distance > 0 ? distance
                                                                               : INFINITY;
}

static void meet_cloth(const Surface *surface, const BaizeDisplayVertex *vertices, Ray ray,
                       Hit *hit)
{
    for (size_t i = 0; i < surface->index_count; i += 3) {
        uint32_t numbers[3];
        vec3s corners[3];
        for (size_t k = 0; k < 3; ++k) {
            const Corner *corner = &surface->corners[surface->indices[i + k]];
            numbers[k] = corner->origin;
            corners[k] = from_floats(vertices[corner->vertex].position);
        }
        float distance = distance_to_triangle(ray, corners);
        if (distance < hit->distance) {
            vec3s point = along(ray.origin, ray.direction, distance);
            size_t nearest = 0;
            for (size_t k = 1; k < 3; ++k) {
                nearest = glms_vec3_distance2(point, corners[k]) <
                                  glms_vec3_distance2(point, corners[nearest])
                              ? k
                              : nearest;
            }
            *hit = (Hit){distance, numbers[nearest], corners[nearest]};
        }
    }
}

/* Sphere tracing: each step is the distance to the primitive, so none passes through it. */
static float distance_to_primitive(Ray ray, const Primitive *primitive, float tolerance)
{
    float distance = 0;
    for (int step = 0; step < 100; ++step) {
        float gap = primitive_distance(primitive, along(ray.origin, ray.direction, distance));
        if (gap < tolerance) {
            return step > 0 ? distance : INFINITY; /* From inside, it is not drawn. */
        }
        distance += gap;
    }
    return INFINITY;
}

static float distance_to_facets(Ray ray, const Facets *facets)
{
    float distance = INFINITY;
    for (size_t i = 0; i < facets->count; i += 3) {
        const FacetCorner *corners = &facets->corners[i];
        const vec3s points[] = {corners[0].position, corners[1].position, corners[2].position};
        distance = fminf(distance, distance_to_triangle(ray, points));
    }
    return distance;
}

static float distance_to_plane(Ray ray, const Plane *plane)
{
    float height = glms_vec3_dot(glms_vec3_sub(ray.origin, plane->point), plane->normal);
    float descent = -glms_vec3_dot(ray.direction, plane->normal);
    return height > 0 && descent > 0 ? height / descent : INFINITY;
}

BaizeStatus pick(const DrawData *draw_data, uint32_t side, Ray ray, Hit *hit, BaizeError *error)
{
    const Side *seen = &draw_data->sides[side];
    float tolerance = 1e-4F * bounds_radius(&draw_data->bounds);
    *hit = (Hit){.distance = INFINITY, .vertex = NO_VERTEX};
    for (uint32_t i = 0; i < seen->primitive_count; ++i) {
        if (!seen->primitives[i].is_hidden) {
            hit->distance =
                fminf(hit->distance, distance_to_primitive(ray, &seen->primitives[i], tolerance));
        }
    }
    for (uint32_t i = 0; i < draw_data->collider_mesh_count; ++i) {
        hit->distance =
            fminf(hit->distance, distance_to_facets(ray, &draw_data->collider_meshes[i].facets));
    }
    if (draw_data->table) {
        hit->distance = fminf(hit->distance, distance_to_facets(ray, &draw_data->table->facets));
    }
    for (uint32_t i = 0; i < draw_data->plane_count; ++i) {
        hit->distance = fminf(hit->distance, distance_to_plane(ray, &draw_data->planes[i]));
    }
    hit->distance += 10 * tolerance; /* Cloth wins over what it lies on. */

    uint32_t count = draw_data->surface->display_count;
    BaizeDisplayVertex *vertices = calloc((size_t)count + 1, sizeof *vertices);
    if (!vertices) {
        return FAIL_MEMORY(error);
    }
    vertex_buffer_read(&seen->vertex_buffer, 0, count, vertices);
    meet_cloth(draw_data->surface, vertices, ray, hit);
    free(vertices);
    return BAIZE_OK;
}
