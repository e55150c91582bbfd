/* The log of strikes, impacts and the rest, as JSON Lines. docs/command-line.md lists its keys. */
#ifndef BAIZE_CLI_EVENT_LOG_H
#define BAIZE_CLI_EVENT_LOG_H

#include "baize/world.h"

#include "frame_log.h"

extern const FrameLogFormat event_log_format;

/* Adds the events of the frame that the world has just finished. The world must keep them. */
BaizeStatus event_log_add(OutFile *file, const BaizeWorld *world, BaizeError *error);

#endif
