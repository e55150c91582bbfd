/* Measuring what a frame asked of each scene's contact, strain limits and yarns. */
#pragma once

#include "sim/state/world.h"

/* The root mean square of the strain by which yarns may be too soft. */
#define MAX_EXCESS 0.01
typedef struct Load {
    ContactFlags contact;
    double limit;    /* how far edges are past their limit, in multiples of what is allowed */
    double ball;     /* likewise how deep a substep presses cloth into a ball */
    double softness; /* likewise for yarns that the substeps keep from stiffening, */
    double softness_at_half; /* and if there were half as many */
    double overstretch;      /* likewise for yarns that have stiffened all that they can */
    size_t cloth;            /* that is stretched worst */
} Load;
/* Fills one for each scene. They start zeroed. */
BaizeStatus loads_measure(BaizeWorld *world, Load *loads, BaizeError *error);
/* Between two substeps of a frame. */
BaizeStatus loads_sample(BaizeWorld *world, BaizeError *error);
