/* Records for the imperfections that seed buckling: see kernels/cloth/seed_buckling.cl. */
#pragma once

/* A triangle and its wings, the far corners of its neighbours. No two of them share a particle. */
typedef struct Imperfection {
    int scene; /* -1 for padding */
    int corners[3];
    int wings[3]; /* opposite each corner, or -1 */
} Imperfection;

/* Line k is the edge that faces corner k, and line 3 + k runs from that corner to its wing. */
typedef struct ImperfectionReals {
    Real inverse_lengths[6];
    Real speeds[6]; /* m/s: the compression wave speed along each; 0 if it has no stiffness */
    Real side;      /* 1 or -1 */
} ImperfectionReals;

#define IMPERFECTIONS_PER_TASK 64
