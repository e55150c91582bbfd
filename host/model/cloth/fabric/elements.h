/* Finite elements: a fabric triangle's rest shape, and its membrane and bending stiffness. Edge k
 * is opposite corner k, as in kernels/cloth/mesh_fabric.h. */
#pragma once

#include "backend/host_lanes.h"
#include "model/cloth/sheet.h"

/* Relaxing the tilts, and slightly squashed triangles, stiffen bending by up to this factor. */
#define BEND_MARGIN 1.5

struct Element {
    Vec3 edges[3];
    Vec3 normal;
    double area;        /* 0 unless the triangle is whole */
    double yarns[2][2]; /* warp and weft, as multiples of edges 1 and 2 */
    double lengths[2];
    double weight;     /* of the yarns' energy */
    double bend[3][3]; /* N m: the energy is a^T bend a / 2, for the edge angles a */
    bool is_clamp;     /* All its corners start pinned, so it cannot bend. */
};

Element element_of(const Sheet *sheet, const Triangle *triangle);
int element_longest_edge(const Element *element);
/* A stiffness k per yarn such that energy <= sum(k |change of the yarn vector|^2) / 2 always. */
double element_yarn_bound(const Element *element, const BaizeFabricDef *fabric, int yarn);

/* d(rotation about edge k) / d(normal displacement of corner j). */
double rotation_gradient(const Element *element, uint32_t k, uint32_t j);

/* A triangle's fraction of the hinge angle at an edge, ignoring clamps. The stiffer takes less. */
double hinge_fraction(const Sheet *sheet, uint32_t edge);
