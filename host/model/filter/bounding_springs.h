/* The Chebyshev filter's stiffness matrix for a mesh: springs along its edges that together are at
 * least as stiff as its membrane, its seams, and any bending that is too stiff for the step. */
#pragma once

#include "model/cloth/sheet.h"

/* A spring, seen from the slot at one end. Stiffnesses are in N/m. */
typedef struct HalfEdge {
    int from;
    int to;
    double begin; /* the cloth's age in ticks from which it acts */
    double axial;
    double isotropic;
} HalfEdge;

typedef ARRAY(HalfEdge) HalfEdges;

/* The stiffness of each of a triangle's edge springs. Returns true if axial, false if isotropic. */
bool membrane_springs(const Element *element, const BaizeFabricDef *fabric, double springs[3]);

BaizeStatus half_edges_add_fabric(const Model *model, const Sheet *sheet, HalfEdges *edges,
                                  BaizeError *error);
BaizeStatus half_edges_add_stitch(Stitch stitch, StitchReals reals, double stiffness,
                                  HalfEdges *edges, BaizeError *error);
/* Sorts by slot, and sums the half-edges that have the same ends and `begin`. */
void half_edges_merge(HalfEdges *edges);
/* An upper bound on w^2 for merged half-edges, whatever their directions. */
BaizeStatus half_edges_bound(const Model *model, const HalfEdges *edges, double *bound,
                             BaizeError *error);
