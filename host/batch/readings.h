/* Forces and events of the last frame. They are not state, so restoring a world clears them; but a
 * member must keep its own when another member of its world is reset. */
#pragma once

#include "sim/state/world.h"

typedef struct Readings {
    ARRAY(bool) is_kept; /* per scene */
    ARRAY(size_t) first; /* per scene: where its forces begin */
    ARRAY(size_t) next;  /* per scene: scratch */
    ARRAY(Force) forces; /* of the kept scenes in turn: their colliders, then their pins */
    EventLog log;
} Readings;

/* Copies those of the scenes that is_kept names. */
BaizeStatus readings_take(BaizeWorld *world, Readings *readings, BaizeError *error);
/* Gives them to a world in which those scenes are as they were. */
BaizeStatus readings_give(Readings *readings, BaizeWorld *world, BaizeError *error);
void readings_free(Readings *readings);
