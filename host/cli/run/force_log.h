/* The CSV of the forces on pins and colliders. */
#pragma once

#include "baize/world.h"

#include "cli/common/output/frame_log.h"

/* Its `start` is the whole heading. */
extern const FrameLogFormat force_log_format;

/* About how large it is with this many frames in it. */
uint64_t force_log_bytes(const BaizeScene *scene, uint64_t frame_count);

/* Adds the frame that the world has just finished. The world must measure forces. */
BaizeStatus force_log_add(OutFile *file, const BaizeScene *scene, BaizeWorld *world,
                          BaizeError *error);
