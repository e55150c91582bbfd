/* Distances from a ball to a pool table's cushions and pockets. Each part is convex. */
#pragma once

#include "kernels/colliders/shapes.h"

/* In ball radii. A higher nose would press a small ball into the bed, not send it back. */
#define HIGHEST_NOSE REAL(1.4)

INLINE Vec3 on_bed(GLOBAL const Real *xz)
{
    return vec3(xz[0], 0, xz[1]);
}

INLINE Vec3 level(Vec3 v)
{
    return vec3(v.x, 0, v.z);
}

/* Edge 3 k + 1 is the nose of cushion k, and those beside it are its facings. */
INLINE GLOBAL const Real *edge_end(GLOBAL const Table *table, int edge, int end)
{
    return table->cushions[edge / 3][edge % 3 + end];
}

/* Whether the square of half side `reach` around p overlaps an edge's AABB. */
INLINE bool is_near_edge(GLOBAL const Table *table, int edge, Vec3 p, Real reach)
{
    Vec3 a = sub(on_bed(edge_end(table, edge, 0)), p);
    Vec3 b = sub(on_bed(edge_end(table, edge, 1)), p);
    return vmin(a.x, b.x) < reach && vmax(a.x, b.x) > -reach && vmin(a.z, b.z) < reach &&
           vmax(a.z, b.z) > -reach;
}

/* An edge is a line at the nose's height, so the normal tilts as in Han's model. The line is moved
 * forward to make up for the tilt, so that a ball on the bed touches it a radius away. */
INLINE Surface edge_surface(GLOBAL const Table *table, int edge, Vec3 p, Real radius, bool *at_end)
{
    Vec3 from = on_bed(edge_end(table, edge, 0));
    Vec3 segment = sub(on_bed(edge_end(table, edge, 1)), from);
    Vec3 away = level(sub(p, from));
    Real along = dot3(away, segment) * inverse(square(segment));
    *at_end = along <= 0 || along >= 1;
    /* Project on the perpendicular, so that rounding along the edge cannot tilt the normal. */
    Vec3 across = scale(vec3(-segment.z, 0, segment.x), vrsqrt(square(segment)));
    away = *at_end ? level(sub(p, on_bed(edge_end(table, edge, along > 0 ? 1 : 0))))
                   : scale(across, dot3(away, across));

    Real height = vmin(table->nose_height, HIGHEST_NOSE * radius);
    Real forward = radius - vsqrt(height * (2 * radius - height));
    away = scale(away, vmax(1 - forward * vrsqrt(square(away)), 0));
    return sphere_surface(flush_tiny3(vec3(away.x, p.y - height, away.z)), radius, vec3(0, 1, 0));
}

/* A pocket takes a ball whose centre is over its hole, unless it is high enough to fly on. */
INLINE Surface pocket_surface(GLOBAL const Table *table, int pocket, Vec3 p, Real radius)
{
    Vec3 away = level(sub(p, on_bed(table->pockets[pocket])));
    away = scale(away, vmax(1 - table->pocket_radii[pocket] * vrsqrt(square(away)), 0));
    away.y = vmax(p.y - (radius + REAL(0.5) * table->nose_height), 0);
    return sphere_surface(flush_tiny3(away), 0, vec3(0, 1, 0));
}

INLINE bool is_between_jaws(GLOBAL const Table *table, int pocket, Vec3 p)
{
    Vec3 hole = on_bed(table->pockets[pocket]);
    Vec3 away = level(sub(p, hole));
    Real radius = table->pocket_radii[pocket];
    GLOBAL const Real(*before)[2] = table->cushions[(pocket + POCKETS - 1) % POCKETS];
    GLOBAL const Real(*after)[2] = table->cushions[pocket];
    Vec3 left = on_bed(before[2]);
    Vec3 right = on_bed(after[1]);
    Vec3 inward = sub(scale(add(left, right), REAL(0.5)), hole);
    Real depth = dot3(away, inward);
    return square(away) < radius * radius ||
           (depth > 0 && depth < REAL(1.01) * square(inward) &&
            cross3(sub(on_bed(before[3]), left), sub(p, left)).y < 0 &&
            cross3(sub(on_bed(after[0]), right), sub(p, right)).y > 0);
}

/* Whether a point is above the playing surface or a pocket's mouth. */
INLINE bool is_over_bed(GLOBAL const Table *table, Vec3 p)
{
    bool is_over = vabs(p.x) <= table->half_size[0] && vabs(p.z) <= table->half_size[1];
    for (int pocket = 0; pocket < POCKETS && !is_over; ++pocket) {
        is_over = is_between_jaws(table, pocket, p);
    }
    return is_over;
}

/* Ball-ball friction,  a + b exp(-c slip),  with `slip` as a move. */
INLINE Real ball_friction(GLOBAL const Table *table, Real slip)
{
    /* exp(-x) - 1 by scaling and squaring, from x / 64 */
    Real x = vmin(slip * table->ball_friction[2], 20) * REAL(0.015625);
    Real less = -x * vfma(x,
                          vfma(x, vfma(x, REAL(-0.041666666666666664), REAL(0.16666666666666666)),
                               REAL(-0.5)),
                          1);
    for (int k = 0; k < 6; ++k) {
        less *= 2 + less;
    }
    return vfma(table->ball_friction[1], 1 + less, table->ball_friction[0]);
}
