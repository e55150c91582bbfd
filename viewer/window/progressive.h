/* Progressive rendering, which keeps the window responsive. If a full-quality picture is slow, as
 * with a software renderer, a draft is shown first and refined a band at a time once nothing moves.
 */
#pragma once

#include "draw/renderer.h"

/* Zeroed, it is blank. */
typedef struct Progressive {
    /* What was last drawn: */
    DrawOptions draw_options;
    Camera camera;
    Size size;
    float zoom;
    uint64_t revision;
    uint64_t aim_revision;
    int fine_rows; /* made so far */

    /* How long things last took; 0 if that is not known. */
    double draft_ms;
    double fine_ms;
    double fine_ms_so_far;
    double band_fraction; /* of the height, for the next band */
} Progressive;

typedef enum Urgency {
    URGENCY_MOVING, /* The picture will soon change again, so a draft is not refined. */
    URGENCY_STILL,
    URGENCY_FINE_NOW,
} Urgency;

/* Draws a draft or the next band. Set *shows to ask for a picture even if nothing has changed. On
 * return, *shows says whether one is ready, as renderer_draw leaves it. */
BaizeStatus progressive_draw(Progressive *progressive, Renderer *renderer, const Picture *picture,
                             Urgency urgency, bool *shows, BaizeError *error);

bool progressive_is_fine(const Progressive *progressive);
