/* Where cloth passes through cloth or a mesh collider. The search is on the host, and slow on a
 * large cloth.
 */
#pragma once

#include "stage/geometry/strokes.h"
#include "stage/playback.h"

#define CROSSING_COLOR 0xFF1FE0

typedef enum Search {
    SEARCH_NONE,
    SEARCH_DONE,
    SEARCH_NOT_FINITE, /* Such a state has no count, but may still be looked at. */
} Search;

/* Zeroed, none have been looked for. */
typedef struct Crossings {
    Search search;
    uint64_t count;
    Strokes dots; /* one for each, up to a limit */
} Crossings;

BaizeStatus crossings_of_world(Crossings *crossings, BaizeWorld *world, BaizeError *error);
/* In the frame last shown. */
BaizeStatus crossings_of_playback(Crossings *crossings, const Playback *playback,
                                  BaizeError *error);

BaizeStatus crossings_copy(Crossings *to, const Crossings *from, BaizeError *error);
/* Keeps the memory. */
void crossings_clear(Crossings *crossings);
void crossings_free(Crossings *crossings);
