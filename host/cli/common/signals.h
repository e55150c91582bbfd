/* Turns SIGINT, SIGTERM and SIGHUP into a request to stop at the end of the frame. */
#pragma once

#define STATUS_SIGNAL_BASE 128 /* A process that signal n stops exits with this plus n. */

/* Call first in main: it notes which signals the parent ignores (nohup), before an OpenCL driver's
 * compiler puts its own handlers over them. */
void signals_init(void);

/* Call once there is something to finish. Until then a signal ends the process at once, and so
 * does a repeated one afterwards. */
void signals_catch(void);

/* For a child between fork and exec, which would forget a signal that it had caught: from now on
 * one ends it, and so does one that has come already. */
void signals_release(void);

/* The number of the first signal caught, or 0. */
int signals_caught(void);

/* "SIGINT", "SIGTERM" or "SIGHUP"; NULL if none was caught. */
const char *signals_caught_name(void);
