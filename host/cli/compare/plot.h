/* The SVG plot of a comparison: distance against frame, on a log scale. */
#pragma once

#include "cli/compare/distances.h"

/* Writes to the distances' plot_path. They must have at least one frame. */
BaizeStatus plot_write(const Distances *distances, BaizeError *error);
