/* The paths overlay, as lines and dots in space. */
#pragma once

#include "stage/geometry/strokes.h"
#include "stage/stage.h"

typedef enum GuideKind {
    GUIDE_CURVE,
    GUIDE_TANGENT,
    GUIDE_TURN,
    GUIDE_GRASP,
    GUIDE_KINDS
} GuideKind;

#define GUIDE_COLORS                                                                               \
    {                                                                                              \
        0xFFC400, 0x4D8DFF, 0xFF4FE1, 0x19E6C8                                                     \
    }

/* Replaces them with those of one side, as it is now. `balls` is NULL for saved frames. */
BaizeStatus guides_update(Strokes *guides, Stage *stage, uint32_t side, const BaizeBallState *balls,
                          BaizeError *error);
