/* Substeps and frames. kernels/kernel_table.h has the order of the launches. Nothing is read back
 * from the device until a frame has ended, or something takes hold or lets go. */
#pragma once

#include "sim/state/world.h"

BaizeStatus step_plan(BaizeWorld *world, BaizeError *error);
BaizeStatus step_launch(BaizeWorld *world, size_t launch, BaizeError *error);
/* Call these before a substep's first launch, and after its last. If that ends a frame which has
 * to be made again, the world goes back to the frame's start and *is_rewound is set. */
BaizeStatus step_begin_substep(BaizeWorld *world, BaizeError *error);
BaizeStatus step_end_substep(BaizeWorld *world, bool *is_rewound, BaizeError *error);
