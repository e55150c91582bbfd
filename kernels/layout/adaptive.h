/* Records: see kernels/layout.h. Doing less: cloth that sleeps, and substeps that follow the load.
 */
#pragma once

/* A task: slots of one cloth that fall asleep together, or all those of a mesh collider. They are
 * `rows` runs of `width`, which start `pitch` apart. */
typedef struct SleepBlock {
    int cloth;
    int first;
    int rows;
    int width;
    int pitch;
} SleepBlock;

#define SLEEP_BLOCK_ITEMS 64

/* What a sleep block's particles did in a frame. */
typedef struct BlockMotion {
    Real low[3]; /* a box round wherever they may have been */
    Real high[3];
    Real stirred; /* 1 if any has gone farther from where it lay than calm cloth does */
} BlockMotion;

#define BLOCK_MOTION_REALS 7

/* The planes of `sleep_state`. */
enum {
    SLEEP_POSITION = 0, /* where it was when its sleep block last stirred */
    SLEEP_INVERSE_MASS = 3,
    SLEEP_PLANES = 4
};

/* An edge whose length tells of a cloth's load. A cloth that has any has this many. */
typedef struct StrainSample {
    int slots[2];
} StrainSample;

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

#define STRAIN_SAMPLES 2048
#define SAMPLES_PER_TASK 256
