/* The log of strikes, impacts and the rest, as JSON Lines. docs/command-line.md lists its keys. */
#pragma once

#include "baize/world.h"

#include "cli/common/output/frame_log.h"

extern const FrameLogFormat event_log_format;

/* Adds the events of the frame that the world has just finished. The world must keep them. */
BaizeStatus event_log_add(OutFile *file, const BaizeWorld *world, BaizeError *error);
