/* Keeps a window's picture current without ever drawing for long. Where a fine picture is slow, as
 * in software, a draft is shown first, and the fine one is made a band at a time once all is still.
 */
#pragma once

#include "draw/renderer.h"

/* Zeroed, it is blank. */
typedef struct Progressive {
    /* What is on it: */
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

/* Does a little work. Set *shows to need a picture even if it is the same as the last; on return it
 * says whether there is one, as renderer_draw leaves it. */
BaizeStatus progressive_draw(Progressive *progressive, Renderer *renderer, const Picture *picture,
                             Urgency urgency, bool *shows, BaizeError *error);

bool progressive_is_fine(const Progressive *progressive);
