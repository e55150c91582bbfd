/* Making a deferred preroll, with a progress bar. */
#pragma once

#include "baize/world.h"

/* Steps the world to frame 0, and adds the time that took to *ms. */
BaizeStatus preroll_make(BaizeWorld *world, double *ms, BaizeError *error);
