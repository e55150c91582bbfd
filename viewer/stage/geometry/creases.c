#include "stage/geometry/creases.h"

#include <stdlib.h>

#include "base/error.h"

/* cos(40 degrees). Triangles that meet at a larger dihedral angle have a crease between them. */
#define CREASE_COSINE 0.766F

enum {
    MAX_AT_AN_EDGE = 4 /* Of more triangles than this, not every pair is looked at. */
};

/* A side of a triangle, with its ends in order. */
typedef struct Edge {
    vec3s ends[2];
    uint32_t corners[2];
} Edge;

static uint32_t next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static int compare_points(vec3s a, vec3s b)
{
    int order = 0;
    for (int axis = 0; axis < 3 && order == 0; ++axis) {
        order = (a.raw[axis] > b.raw[axis]) - (a.raw[axis] < b.raw[axis]);
    }
    return order;
}

static int compare_edges(const void *first, const void *second)
{
    const Edge *a = first;
    const Edge *b = second;
    int order = compare_points(a->ends[0], b->ends[0]);
    return order ? order : compare_points(a->ends[1], b->ends[1]);
}

static Edge edge_from(const vec3s *points, uint32_t corner)
{
    uint32_t next = next_corner(corner);
    return compare_points(points[corner], points[next]) < 0
               ? (Edge){{points[corner], points[next]}, {corner, next}}
               : (Edge){{points[next], points[corner]}, {next, corner}};
}

/* Fans grow as a union-find, in which a weight is 1 or -1 relative to the corner it points to. */
static FanCorner find_root(FanCorner *fan_corners, uint32_t corner)
{
    float sign = 1;
    while (fan_corners[corner].fan != corner) {
        FanCorner parent = fan_corners[fan_corners[corner].fan];
        fan_corners[corner] = (FanCorner){parent.fan, fan_corners[corner].weight * parent.weight};
        sign *= fan_corners[corner].weight;
        corner = parent.fan;
    }
    return (FanCorner){corner, sign};
}

static vec3s normal_at(const vec3s *points, uint32_t corner)
{
    return unit_or_zero(triangle_area(points + (corner - corner % 3)));
}

static void join_if_smooth(const vec3s *points, const Edge *a, const Edge *b,
                           FanCorner *fan_corners)
{
    bool is_miswound = (next_corner(a->corners[0]) == a->corners[1]) ==
                       (next_corner(b->corners[0]) == b->corners[1]);
    float sign = is_miswound ? -1 : 1;
    float cosine =
        sign * glms_vec3_dot(normal_at(points, a->corners[0]), normal_at(points, b->corners[0]));
    for (int end = 0; end < 2 && cosine > CREASE_COSINE; ++end) {
        FanCorner first = find_root(fan_corners, a->corners[end]);
        FanCorner second = find_root(fan_corners, b->corners[end]);
        if (first.fan != second.fan) {
            fan_corners[second.fan] = (FanCorner){first.fan, sign * first.weight * second.weight};
        }
    }
}

static float angle_at(const vec3s *points, uint32_t corner)
{
    vec3s a = glms_vec3_sub(points[next_corner(corner)], points[corner]);
    vec3s b = glms_vec3_sub(points[next_corner(next_corner(corner))], points[corner]);
    return atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b));
}

BaizeStatus creases_find(const vec3s *points, uint32_t count, FanCorner *fan_corners,
                         BaizeError *error)
{
    Edge *edges = calloc(count, sizeof *edges);
    if (!edges) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t corner = 0; corner < count; ++corner) {
        edges[corner] = edge_from(points, corner);
        fan_corners[corner] = (FanCorner){corner, 1};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; ++i) {
        for (size_t k = i + 1;
             k < count && k < i + MAX_AT_AN_EDGE && compare_edges(&edges[i], &edges[k]) == 0; ++k) {
            join_if_smooth(points, &edges[i], &edges[k], fan_corners);
        }
    }
    free(edges);
    for (uint32_t corner = 0; corner < count; ++corner) {
        fan_corners[corner] = find_root(fan_corners, corner);
    }
    for (uint32_t corner = 0; corner < count; ++corner) {
        fan_corners[corner].weight *= angle_at(points, corner);
    }
    return BAIZE_OK;
}
