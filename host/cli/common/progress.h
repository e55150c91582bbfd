/* A progress bar on standard error. Unless that is a terminal, it prints nothing. */
#pragma once

#include "baize/base.h"

/* Zeroed, it prints nothing. */
typedef struct Progress {
    bool on_terminal;
    uint32_t total;
    const char *unit; /* "frame", unless the caller changes it */
    double start_ms;
    uint32_t first_done; /* at the first update that had any done */
    double first_ms;
    double drawn_ms;
    int drawn_width; /* 0 while the bar is not on screen */
} Progress;

Progress progress_start(uint32_t total);

/* Shows a line about a wait of unknown length, until progress_clear. */
Progress progress_notice(const char *text);

/* Call between frames. */
void progress_update(Progress *progress, uint32_t done);

/* Wipes the bar, to make way for other text or for good. The next update brings it back. */
void progress_clear(Progress *progress);
