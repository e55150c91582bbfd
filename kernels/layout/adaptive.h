/* Records: see kernels/layout.h. Doing less: cloth that sleeps, and substeps that follow the load.
 */
#pragma once

/* A task: slots of one cloth that fall asleep together, or all those of a hull. They are `rows`
 * runs of `width`, which start `pitch` apart. */
typedef struct Bed {
    int cloth;
    int first;
    int rows;
    int width;
    int pitch;
} Bed;

#define BED_ITEMS 64

/* What a bed's particles did in a frame. */
typedef struct Sighting {
    Real low[3]; /* a box round wherever they may have been */
    Real high[3];
    Real stirred; /* 1 if any has gone farther from where it lay than calm cloth does */
} Sighting;

#define SIGHTING_REALS 7

/* The planes of `slumber`. */
enum {
    SLUMBER_PLACE = 0, /* where it was when its bed last stirred */
    SLUMBER_INVERSE_MASS = 3,
    SLUMBER_PLANES = 4
};

/* An edge whose length tells of a cloth's load. A cloth that has any has this many. */
typedef struct Gauge {
    int slots[2];
} Gauge;

/* An edge that may be overloaded. */
typedef struct StrainEdge {
    int slots[2];
} StrainEdge;

/* How far a cloth is stretched at a frame's end. */
typedef struct ClothStrain {
    unsigned peak; /* of its edges, in LOAD_UNITS */
    /* Sums of math/fixed_point_sum.h, over its yarns, of the square of the strain by which each is
     * too soft: with these substeps, and with half as many. A triangle's counts by its area, times
     * AREA_WEIGHT. */
    unsigned excess[2][2];
} ClothStrain;

#define LOAD_UNITS 65536
#define AREA_WEIGHT 0x1p-6f

#define GAUGES 2048
#define GAUGES_PER_TASK 256
