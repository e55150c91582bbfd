/* The time step loop. A substep is step_begin_substep, step_launch for each pass of world->substep,
 * and step_end_substep. kernels/kernel_table.h gives the order of the kernels. The host waits for
 * the device only at the end of a frame, or when something attaches or detaches. */
#pragma once

#include "sim/state/world.h"

/* Builds world->substep from the model's passes, and compiles their kernels. */
BaizeStatus step_plan(BaizeWorld *world, BaizeError *error);
/* As a frame starts: chooses its substeps, saves frame_start and freezes sleeping cloth. */
BaizeStatus step_begin_substep(BaizeWorld *world, BaizeError *error);
/* Launches pass `launch` of world->substep, unless this substep skips it. */
BaizeStatus step_launch(BaizeWorld *world, size_t launch, BaizeError *error);
/* Advances the time. At the end of a frame that must be repeated, it rolls the world back to the
 * start of that frame and sets *is_rewound. */
BaizeStatus step_end_substep(BaizeWorld *world, bool *is_rewound, BaizeError *error);
/* Runs substeps, at least one, until the frame ends or system_seconds reaches `deadline`. With
 * `waits`, it lets the device catch up every few substeps, which costs a little speed. */
BaizeStatus step_until(BaizeWorld *world, double deadline, bool waits, bool *is_done,
                       BaizeError *error);
