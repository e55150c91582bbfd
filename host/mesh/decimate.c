#include "mesh/decimate.h"

#include "mesh/bvh.h"

/* Limits on edge length, as multiples of the target. */
#define SHORTEST 0.8
#define LONGEST 1.55
/* The least triangle quality, since slivers cost substeps. An equilateral triangle has 1. */
#define MIN_QUALITY 0.5
/* Cosines of the largest angles: by which a collapse may rotate a triangle, and by which the
 * boundary may bend at a removed vertex. */
#define MIN_FACING 0.8
#define MIN_STRAIGHTNESS 0.85

static double quality_of(const Vec3 points[3], Vec3 *normal, double *longest)
{
    double squares = 0;
    *longest = 0;
    for (int k = 0; k < 3; ++k) {
        double squared = square(sub(points[k], points[(k + 1) % 3]));
        squares += squared;
        *longest = fmax(*longest, sqrt(squared));
    }
    *normal = cross3(sub(points[1], points[0]), sub(points[2], points[0]));
    return 2 * sqrt(3) * length_of(*normal) / squares;
}

static bool is_short(const CollapseRule *rule, const Decimation *mesh, uint32_t corner,
                     double length)
{
    (void)mesh;
    (void)corner;
    return length < SHORTEST * rule->size;
}

/* The worst triangle quality after the collapse, or 0 if it is not allowed. */
static double score_of(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse)
{
    uint32_t from = collapse->from;
    uint32_t to = collapse->to;
    Vec3 middle = decimation_point(mesh, from);
    if (collapse->behind != to &&
        dot3(unit(sub(middle, decimation_point(mesh, collapse->behind))),
             unit(sub(decimation_point(mesh, to), middle))) <= MIN_STRAIGHTNESS) {
        return 0;
    }
    double worst[2] = {MIN_QUALITY, 1}; /* before and after */
    for (uint32_t f = mesh->fan_starts[from]; f < mesh->fan_starts[from + 1]; ++f) {
        const uint32_t *corners = mesh->corners + 3 * (size_t)mesh->fans[f];
        bool stays = !triangle_has(corners, to);
        Vec3 normals[2];
        double longest[2];
        for (int after = 0; after < 1 + stays && !is_gone(mesh, mesh->fans[f]); ++after) {
            Vec3 points[3];
            collapsed_corners(mesh, mesh->fans[f], from, after ? to : from, points);
            worst[after] = fmin(worst[after], quality_of(points, &normals[after], &longest[after]));
            if (after && (longest[1] > fmax(LONGEST * rule->size, longest[0]) ||
                          dot3(unit(normals[0]), unit(normals[1])) < MIN_FACING)) {
                return 0;
            }
        }
    }
    return worst[1] >= worst[0] ? worst[1] : 0;
}

BaizeStatus decimate(Decimation *mesh, double length, BaizeError *error)
{
    const CollapseRule rule = {.selects = is_short, .score = score_of, .size = length};
    return collapse_edges(mesh, &rule, error);
}
