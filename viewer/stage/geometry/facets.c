#include "stage/geometry/facets.h"

#include <stdlib.h>

#include "base/array.h"

enum {
    ROUND_STEPS = 32
};

static void add_triangle(Facets *facets, const vec3s *points, const vec3s *normals, int last,
                         Material material)
{
    FacetCorner corners[3];
    const int fan[] = {0, last - 1, last};
    for (int i = 0; i < 3; ++i) {
        corners[i] = (FacetCorner){points[fan[i]], normals ? normals[fan[i]] : glms_vec3_zero(),
                                   material.color, (float)material.finish};
    }
    facets->is_out_of_memory |= array_append(&facets->corners, &facets->count, &facets->capacity,
                                             corners, 3, sizeof *corners, NULL) != BAIZE_OK;
}

void facets_add_polygon(Facets *facets, const vec3s *points, int count, Material material)
{
    for (int last = 2; last < count; ++last) {
        add_triangle(facets, points, NULL, last, material);
    }
}

void facets_add_quad(Facets *facets, vec3s a, vec3s b, vec3s c, vec3s d, Material material)
{
    facets_add_polygon(facets, (vec3s[]){a, b, c, d}, 4, material);
}

void facets_add_triangle(Facets *facets, const vec3s points[3], const vec3s normals[3],
                         Material material)
{
    add_triangle(facets, points, normals, 2, material);
}

void facets_add_patch(Facets *facets, const vec3s points[4], const vec3s normals[4],
                      Material material)
{
    add_triangle(facets, points, normals, 2, material);
    add_triangle(facets, points, normals, 3, material);
}

static vec3s spoke(vec3s axis, int step)
{
    float angle = 2 * GLM_PIf * (float)(step % ROUND_STEPS) / ROUND_STEPS;
    vec3s x = unit_across(axis);
    return along(glms_vec3_scale(x, cosf(angle)), glms_vec3_cross(axis, x), sinf(angle));
}

void facets_add_tube(Facets *facets, vec3s from, float from_radius, vec3s to, float to_radius,
                     Material material)
{
    vec3s axis = glms_vec3_normalize(glms_vec3_sub(to, from));
    float flare = (to_radius - from_radius) / glms_vec3_distance(from, to);
    for (int step = 0; step < ROUND_STEPS; ++step) {
        vec3s a = spoke(axis, step);
        vec3s b = spoke(axis, step + 1);
        const vec3s points[] = {along(from, a, from_radius), along(from, b, from_radius),
                                along(to, b, to_radius), along(to, a, to_radius)};
        a = along(a, axis, -flare);
        b = along(b, axis, -flare);
        facets_add_patch(facets, points, (vec3s[]){a, b, b, a}, material);
    }
}

void facets_add_disc(Facets *facets, vec3s center, vec3s normal, float radius, Material material)
{
    vec3s points[ROUND_STEPS];
    for (int step = 0; step < ROUND_STEPS; ++step) {
        points[step] = along(center, spoke(normal, step), radius);
    }
    facets_add_polygon(facets, points, ROUND_STEPS, material);
}

void facets_free(Facets *facets)
{
    free(facets->corners);
}
