/* A triangle of fabric at rest: what the kernels need of it, and how hard it pulls on its corners.
 * Edge k faces corner k, as in kernels/cloth/mesh_fabric.h. */
#pragma once

#include "backend/host_lanes.h"
#include "model/cloth/sheet.h"

/* The tilts' easing, and triangles that are a little squashed, stiffen bending by up to this. */
#define BEND_MARGIN 1.5

struct Element {
    Vec3 edges[3];
    Vec3 normal;
    double area;        /* 0 unless the triangle is whole */
    double yarns[2][2]; /* warp and weft, as multiples of edges 1 and 2 */
    double lengths[2];
    double weight;     /* of the yarns' energy */
    double bend[3][3]; /* N m: the energy is half of this between the angles at the edges */
    bool is_clamp;     /* All its corners start pinned, so it cannot bend. */
};

Element element_of(const Sheet *sheet, const Triangle *triangle);
int element_longest_edge(const Element *element);
/* However the triangle lies, its energy is at most half the sum of these, each times the square of
 * the change in its yarn. */
double element_yarn_bound(const Element *element, const BaizeFabricDef *fabric, int yarn);

/* How fast a triangle turns about edge k as corner j is lifted. */
double element_turning(const Element *element, uint32_t k, uint32_t j);

/* The share of the angle at an edge that its triangle bends by. The stiffer side takes less.
 * It takes no account of clamps. */
double element_share(const Sheet *sheet, uint32_t edge);
