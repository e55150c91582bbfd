/* Where the balls of one world have been. It is kept by frame, so that it can be shown as of any
 * frame that the world is taken back to. */
#pragma once

#include "baize/world.h"

#include "stage/geometry/strokes.h"

enum {
    TRAILED_BALLS = 64 /* Any further balls leave no trail. */
};

/* A straight segment of a ball's trail. */
typedef struct TrailSegment {
    uint32_t frame; /* that it led to */
    uint32_t ball;  /* TRAILED_BALLS marks the start of a shot */
    vec3s from;
    vec3s to;
} TrailSegment;

/* Zeroed, it is empty. */
typedef struct Trails {
    TrailSegment *segments; /* by frame */
    size_t count;
    BaizeBallState starts[TRAILED_BALLS]; /* of the frame under way */
    bool has_starts;                      /* Clear it when the balls are moved by other means. */
} Trails;

/* Call one before each frame's first substep, and the other after its last. That forgets any later
 * frames, and leaves a gap if the first was not called. */
BaizeStatus trails_begin_frame(Trails *trails, BaizeWorld *world, BaizeError *error);
BaizeStatus trails_end_frame(Trails *trails, BaizeWorld *world, const BaizeScene *scene,
                             BaizeError *error);

/* Adds the paths that lead up to a frame, from the start of its shot. */
void trails_trace(const Trails *trails, const BaizeScene *scene, uint32_t frame, Strokes *strokes);
void trails_free(Trails *trails);
