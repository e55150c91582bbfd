#include "mesh/slivers.h"

#include <stdlib.h>

#include "mesh/bvh.h"
#include "mesh/median_split.h"

#include "kernels/math/closest_point.h"

/* A sliver's height is under these fractions of its longest edge and of the typical height. */
#define THIN 0.2
#define LOW 0.3
/* A strip is where this many slivers meet that are under STRIP_LOW of the typical height. */
#define STRIP_SLIVERS 3
#define STRIP_LOW 0.2
/* Below this ratio of height to longest edge, a triangle has no reliable normal. */
#define FACELESS 0.02
/* In typical heights: how far the surface may move, and the longest edge that may be made. */
#define MAX_TOLERANCE 0.1
#define LONGEST 4
/* The cosine of the most that a collapse may turn a triangle. */
#define MIN_FACING 0.8
/* A triangle that becomes a sliver must keep this fraction of its height. */
#define MIN_HEIGHT_KEPT 0.7

typedef struct Shape {
    Vec3 points[3];
    Vec3 normal; /* as long as twice its area */
    double shortest;
    double longest;
    double height; /* over its longest edge */
} Shape;

/* With vertex `from` put where `to` is. */
static Shape shape_after(const Decimation *mesh, uint32_t triangle, uint32_t from, uint32_t to)
{
    Shape shape = {.shortest = HUGE_VAL};
    Vec3 *points = shape.points;
    collapsed_corners(mesh, triangle, from, to, points);
    for (int k = 0; k < 3; ++k) {
        double length = length_of(sub(points[k], points[(k + 1) % 3]));
        shape.shortest = fmin(shape.shortest, length);
        shape.longest = fmax(shape.longest, length);
    }
    shape.normal = cross3(sub(points[1], points[0]), sub(points[2], points[0]));
    shape.height = shape.longest > 0 ? length_of(shape.normal) / shape.longest : 0;
    return shape;
}

static Shape shape_of(const Decimation *mesh, uint32_t triangle)
{
    return shape_after(mesh, triangle, 0, 0);
}

static bool is_sliver(const CollapseRule *rule, const Shape *shape)
{
    return shape->height <= THIN * shape->longest && shape->height < LOW * rule->size;
}

static double longest_at(const Decimation *mesh, uint32_t vertex)
{
    double longest = 0;
    for (uint32_t f = mesh->fan_starts[vertex]; f < mesh->fan_starts[vertex + 1]; ++f) {
        longest = fmax(longest, shape_of(mesh, mesh->fans[f]).longest);
    }
    return longest;
}

/* Picks the short edges of slivers, and of the tiny triangles left where slivers meet. */
static bool should_collapse(const CollapseRule *rule, const Decimation *mesh, uint32_t corner,
                            double length)
{
    Shape shape = shape_of(mesh, corner / 3);
    if (is_sliver(rule, &shape) && length < shape.longest &&
        (shape.shortest > THIN * shape.longest || length <= shape.shortest)) {
        return true;
    }
    uint32_t next = corner / 3 * 3 + (corner + 1) % 3;
    return length < LOW * rule->size &&
           length <= THIN * fmax(longest_at(mesh, mesh->corners[corner]),
                                 longest_at(mesh, mesh->corners[next]));
}

static bool is_near_edge(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse,
                         uint32_t end)
{
    Vec3 to = decimation_point(mesh, collapse->to);
    EdgeFoot foot = edge_foot(sub(to, decimation_point(mesh, collapse->from)),
                              sub(decimation_point(mesh, end), to));
    return foot.squared_distance <= rule->tolerance * rule->tolerance;
}

/* The removed vertex must stay near the boundary if it was on it, and near an edge between vertices
 * of its label if it has one. */
static bool keeps_lines(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse)
{
    uint64_t label = mesh->labels[collapse->from];
    bool is_held = label == 0;
    for (uint32_t i = 0; i < collapse->ring.count; ++i) {
        uint32_t other = collapse->ring.vertices[i];
        is_held =
            is_held || (mesh->labels[other] == label && is_near_edge(rule, mesh, collapse, other));
    }
    return is_held && (collapse->behind == collapse->to ||
                       is_near_edge(rule, mesh, collapse, collapse->behind));
}

static bool is_near_triangle(const CollapseRule *rule, const Vec3 c[3], Vec3 point)
{
    Vec3 weights = nearest_weights(sub(c[0], point), sub(c[1], c[0]), sub(c[2], c[0]));
    return length_of(sub(blend(c[0], c[1], c[2], weights), point)) <= rule->tolerance;
}

/* Whether one triangle at the edge's ends is near all the points, before or after the collapse. */
static bool are_near_surface(const CollapseRule *rule, const Decimation *mesh,
                             const Collapse *collapse, bool is_after, const Vec3 *points, int count)
{
    const uint32_t ends[] = {collapse->from, collapse->to};
    for (int end = 0; end < 2; ++end) {
        for (uint32_t f = mesh->fan_starts[ends[end]]; f < mesh->fan_starts[ends[end] + 1]; ++f) {
            Vec3 corners[3];
            collapsed_corners(mesh, mesh->fans[f], ends[0], ends[is_after], corners);
            bool are_near = !is_gone(mesh, mesh->fans[f]);
            for (int k = 0; are_near && k < count; ++k) {
                are_near = is_near_triangle(rule, corners, points[k]);
            }
            if (are_near) {
                return true;
            }
        }
    }
    return false;
}

/* Each old triangle must lie within a new one, so that it stays on the cloth in any fold and
 * intersects nothing. A strip is exempt: kept, it would be a hinge that sets the cloth's cost. */
static bool is_covered(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse)
{
    const uint32_t *slivers_at = rule->context;
    bool is_in_strip = slivers_at[collapse->from] >= STRIP_SLIVERS;
    for (uint32_t i = 0; i < collapse->ring.count; ++i) {
        is_in_strip = is_in_strip || slivers_at[collapse->ring.vertices[i]] >= STRIP_SLIVERS;
    }
    if (is_in_strip) {
        Vec3 point = decimation_point(mesh, collapse->from);
        return are_near_surface(rule, mesh, collapse, true, &point, 1);
    }
    for (uint32_t f = mesh->fan_starts[collapse->from]; f < mesh->fan_starts[collapse->from + 1];
         ++f) {
        Shape old = shape_of(mesh, mesh->fans[f]);
        if (!is_gone(mesh, mesh->fans[f]) &&
            !are_near_surface(rule, mesh, collapse, true, old.points, 3)) {
            return false;
        }
    }
    return true;
}

/* `around` is the local surface normal, which a sliver's own normal does not give reliably. */
static bool may_become(const CollapseRule *rule, const Shape *before, const Shape *after,
                       Vec3 around)
{
    if (after->longest > fmax(LONGEST * rule->size, (1 + THIN) * before->longest)) {
        return false;
    }
    double facing = dot3(unit(before->normal), unit(after->normal));
    if (!is_sliver(rule, before)) {
        return facing >= MIN_FACING &&
               (!is_sliver(rule, after) || after->height >= MIN_HEIGHT_KEPT * before->height);
    }
    return after->height <= FACELESS * after->longest || facing >= MIN_FACING ||
           dot3(unit(around), unit(after->normal)) >= MIN_FACING;
}

/* Scores a collapse by the worst aspect ratio that it leaves, ignoring slivers. */
static double score_of(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse)
{
    const uint32_t *first = mesh->fans + mesh->fan_starts[collapse->from];
    const uint32_t *end = mesh->fans + mesh->fan_starts[collapse->from + 1];
    if (!keeps_lines(rule, mesh, collapse) || !is_covered(rule, mesh, collapse)) {
        return 0;
    }
    Vec3 around = zero3();
    for (const uint32_t *t = first; t < end; ++t) {
        around = add(around, shape_of(mesh, *t).normal);
    }
    double worst = 1;
    for (const uint32_t *t = first; t < end; ++t) {
        if (is_gone(mesh, *t) || triangle_has(mesh->corners + 3 * (size_t)*t, collapse->to)) {
            continue;
        }
        Shape before = shape_of(mesh, *t);
        Shape after = shape_after(mesh, *t, collapse->from, collapse->to);
        Vec3 middle = scale(add(add(after.points[0], after.points[1]), after.points[2]), 1.0 / 3);
        if (!may_become(rule, &before, &after, around) ||
            !are_near_surface(rule, mesh, collapse, false, &middle, 1)) {
            return 0;
        }
        worst = is_sliver(rule, &after) ? worst : fmin(worst, after.height / after.longest);
    }
    return worst;
}

static double score_of_weld(const CollapseRule *rule, const Decimation *mesh,
                            const Collapse *collapse)
{
    return is_near_edge(rule, mesh, collapse, collapse->to) ? score_of(rule, mesh, collapse) : 0;
}

/* The area-weighted median of the heights, which even many slivers barely affect. */
static BaizeStatus find_typical_height(const Decimation *mesh, double *height, BaizeError *error)
{
    Keyed *triangles = calloc((size_t)mesh->triangle_count + 1, sizeof *triangles);
    if (triangles == NULL) {
        return FAIL_MEMORY(error);
    }
    double left = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; ++t) {
        Shape shape = shape_of(mesh, t);
        triangles[t] = (Keyed){.key = shape.height, .index = t};
        left += length_of(shape.normal) / 2;
    }
    sort_keyed(triangles, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count && left > 0; ++i) {
        left -= length_of(shape_of(mesh, triangles[i].index).normal);
        *height = triangles[i].key;
    }
    free(triangles);
    return BAIZE_OK;
}

BaizeStatus collapse_slivers(Decimation *mesh, double tolerance, bool welds_only, BaizeError *error)
{
    CollapseRule rule = {.selects = should_collapse,
                         .score = welds_only ? score_of_weld : score_of};
    TRY(find_typical_height(mesh, &rule.size, error));
    rule.tolerance = fmin(tolerance, MAX_TOLERANCE * rule.size);
    uint32_t *slivers_at = calloc(mesh->vertex_count, sizeof *slivers_at);
    if (slivers_at == NULL) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; ++t) {
        Shape shape = shape_of(mesh, t);
        bool counts =
            !is_gone(mesh, t) && is_sliver(&rule, &shape) && shape.height < STRIP_LOW * rule.size;
        for (size_t k = 0; k < 3; ++k) {
            slivers_at[mesh->corners[3 * (size_t)t + k]] += counts;
        }
    }
    rule.context = slivers_at;
    BaizeStatus status = collapse_edges(mesh, &rule, error);
    free(slivers_at);
    return status;
}
