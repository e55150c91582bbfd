/* Turns SIGINT, SIGTERM and SIGHUP into a request to stop at the end of the frame. */
#pragma once

#define STATUS_SIGNAL_BASE 128 /* A process that signal n stops exits with this plus n. */

/* Call first in main: it notes which signals the parent ignores (nohup), before an OpenCL driver's
 * compiler puts its own handlers over them. */
void signals_init(void);

/* Call once there is output to finish. Before that, a signal ends the process at once. So does a
 * second signal afterwards. */
void signals_catch(void);

/* For a child between fork and exec: restores the default handlers, and exits if a signal has
 * already been caught, since exec would lose it. */
void signals_release(void);

/* The number of the first signal caught, or 0. */
int signals_caught(void);

/* "SIGINT", "SIGTERM" or "SIGHUP"; NULL if none was caught. */
const char *signals_caught_name(void);
