/* Records for sleeping cloth and adaptive substeps. kernels/layout.h has the conventions. */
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
    Real low[3]; /* AABB of their motion over the frame */
    Real high[3];
    Real has_left_rest; /* 1 if any has left its sleep position by more than the threshold */
} BlockMotion;

#define BLOCK_MOTION_REALS 7

/* The planes of `sleep_state`. */
enum {
    SLEEP_POSITION = 0, /* where the particle was when its block last moved */
    SLEEP_INVERSE_MASS = 3,
    SLEEP_PLANES = 4
};

/* An edge whose length samples a cloth's load. A sampled cloth has STRAIN_SAMPLES of them. */
typedef struct StrainSample {
    int slots[2];
} StrainSample;

/* An edge that is checked for overstretching. */
typedef struct StrainEdge {
    int slots[2];
} StrainEdge;

/* How far a cloth is stretched at a frame's end. */
typedef struct ClothStrain {
    unsigned peak; /* the largest edge strain, in LOAD_UNITS */
    /* Fixed-point sums over the yarns of (strain beyond the stiffening span)^2 * area *
     * AREA_WEIGHT: [0] at these substeps, and [1] at half as many. */
    unsigned excess[2][2];
} ClothStrain;

#define LOAD_UNITS 65536
#define AREA_WEIGHT 0x1p-6f

#define STRAIN_SAMPLES 2048
#define SAMPLES_PER_TASK 256
