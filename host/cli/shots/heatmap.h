/* The SVG picture of where the cue ball ends, on a drawing of the table. */
#pragma once

#include <stdio.h>

#include "cli/shots/outcomes.h"

/* Without copies, it shows only the table and the start. */
void heatmap_draw(FILE *svg, const Outcomes *outcomes);
