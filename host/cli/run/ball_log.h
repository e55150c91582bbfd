/* The CSV of the balls' positions, velocities and spins. */
#pragma once

#include "baize/world.h"

#include "cli/common/output/frame_log.h"

/* Its `start` is the whole heading. */
extern const FrameLogFormat ball_log_format;

/* About how large it is with this many frames in it. */
uint64_t ball_log_bytes(const BaizeScene *scene, uint64_t frame_count);

/* Adds the frame that the world has just finished. */
BaizeStatus ball_log_add(OutFile *file, const BaizeScene *scene, BaizeWorld *world,
                         BaizeError *error);
