/* Substeps that follow the load. A scene makes fewer than its ticks while it bears little, and a
 * frame that proves too much for them is made again with more: see overload.c.
 *
 * The load of rigid springs is how far they stretch. That of a fabric is how much of its motion is
 * jitter. */
#pragma once

#include "sim/state/world.h"

/* At a frame's end. If it sets *again, the world's `start` now wants
 * more substeps.
 */
BaizeStatus substeps_review(BaizeWorld *world, bool *again, BaizeError *error);
