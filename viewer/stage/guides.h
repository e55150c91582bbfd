/* The paths overlay, as lines and dots in space. */
#ifndef BAIZE_VIEWER_GUIDES_H
#define BAIZE_VIEWER_GUIDES_H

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

/* A line, or a dot if its ends are the same. The inputs of stroke.vert. */
typedef struct Stroke {
    vec3s from;
    vec3s to;
    vec3s color;
    float width; /* points */
} Stroke;

/* Zeroed, it is empty. */
typedef struct Guides {
    Stroke *strokes;
    size_t count;
    size_t room;
    bool is_short; /* of memory, and so of strokes */
} Guides;

/* Replaces them with those of one side, as it is now. `balls` is NULL for saved frames. */
BaizeStatus guides_update(Guides *guides, Stage *stage, uint32_t side, const BaizeBallState *balls,
                          BaizeError *error);
void guides_free(Guides *guides);

#endif
