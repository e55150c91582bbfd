/* The SVG picture of where the cue ball ends, on a drawing of the table. */
#ifndef BAIZE_CLI_ODDS_PICTURE_H
#define BAIZE_CLI_ODDS_PICTURE_H

#include <stdio.h>

#include "odds.h"

/* Without copies, it shows only the table and the start. */
void odds_draw(FILE *svg, const Odds *odds);

#endif
