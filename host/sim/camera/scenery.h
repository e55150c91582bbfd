/* The objects and triangles that cameras see. */
#pragma once

#include "sim/state/world.h"

/* Fills the kernels' buffers, and sets the counts in world->render_job. What it makes depends only
 * on the scenes, so an image does not depend on when the first one was taken. */
BaizeStatus scenery_upload(BaizeWorld *world, BaizeError *error);
