/* Springs along a mesh's edges that are together at least as stiff as its membrane, its seams, and
 * the bending that the step cannot bear.
 */
#pragma once

#include "model/cloth/sheet.h"

/* A spring, seen from the slot at one end. Stiffnesses are in N/m. */
typedef struct HalfEdge {
    int from;
    int to;
    double begin; /* the cloth's age in substeps from which it acts */
    double axial;
    double isotropic;
} HalfEdge;

typedef ARRAY(HalfEdge) HalfEdges;

/* Gives those of one triangle's edges, and returns whether they are axial or else isotropic. */
bool membrane_springs(const Element *element, const BaizeFabricDef *fabric, double springs[3]);

BaizeStatus half_edges_add_fabric(const Model *model, const Sheet *sheet, HalfEdges *edges,
                                  BaizeError *error);
BaizeStatus half_edges_add_stitch(Stitch stitch, StitchReals reals, double stiffness,
                                  HalfEdges *edges, BaizeError *error);
/* Sorts them by slot, and adds up those that have the same ends and beginning. */
void half_edges_merge(HalfEdges *edges);
/* Bounds the square of the fastest vibration of merged springs, whichever way each points. */
BaizeStatus half_edges_bound(const Model *model, const HalfEdges *edges, double *bound,
                             BaizeError *error);
