/* Records: see ../layout.h. The places at which flat cloth starts to buckle. */
#pragma once

/* A triangle, and its neighbours' far corners. No two imperfections share a particle. */
typedef struct Imperfection {
    int scene; /* -1 in those that pad the list */
    int corners[3];
    int wings[3]; /* across the edge that faces each corner, or -1 */
} Imperfection;

/* Line k is the edge that faces corner k, and line 3 + k runs from that corner to its wing. */
typedef struct ImperfectionReals {
    Real inverse_lengths[6];
    Real speeds[6]; /* m/s, of a wave of compression along each; 0 if nothing resists that */
    Real side;      /* 1 or -1 */
} ImperfectionReals;

#define IMPERFECTIONS_PER_TASK 64
