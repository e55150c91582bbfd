/* The values that a USD file's tracks have in one frame. */
#pragma once

#include "io/write/sink.h"
#include "io/write/usd_prims.h"

typedef struct UsdFrame {
    const BaizeScene *cloths; /* the sink's own */
    uint32_t first_cloth;     /* the world's number for the first of those */
    const Sample *sample;
    const BaizeBallState *balls;
    /* What a track of points leaves for the others of its prim. The caller destroys `torn`. */
    UsdExtent extent;
    BaizeMesh *torn;
} UsdFrame;

/* Tracks come in order. Those that are not of cloth need the sample to have a world. */
BaizeStatus usd_put_value(FILE *out, UsdFrame *frame, UsdAttribute attribute, BaizeError *error);
