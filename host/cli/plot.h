/* The SVG plot of a comparison: distance against frame, on a log scale. */
#ifndef BAIZE_CLI_PLOT_H
#define BAIZE_CLI_PLOT_H

#include "distances.h"

/* Writes to the distances' plot_path. They must have at least one frame. */
BaizeStatus plot_write(const Distances *distances, BaizeError *error);

#endif
