/* Histograms of where the balls ended, over all copies of a scene. Their size does not depend on
 * the number of copies. */
#pragma once

#include "baize/pool.h"

enum {
    OUTCOMES_COLUMNS = 128, /* cells along the bed, from the head */
    OUTCOMES_ROWS = 64,     /* and across it, from the left */
};

typedef struct BallOutcomes {
    uint32_t pockets[BAIZE_POCKET_OFF + 1]; /* copies in which it ended in each, or off the table */
} BallOutcomes;

typedef struct Outcomes {
    const BaizeScene *scene;
    uint32_t cue_ball; /* the first shot's */
    uint32_t copies;
    uint32_t unfinished; /* copies still in play when their time ran out */
    uint32_t cells[OUTCOMES_ROWS]
                  [OUTCOMES_COLUMNS]; /* copies in which the cue ball ended in each */
    uint32_t ball_count;
    BallOutcomes balls[];
} Outcomes;

/* The scene needs a table and a shot, and must outlive the outcomes. Release them with free. */
BaizeStatus outcomes_create(const BaizeScene *scene, Outcomes **outcomes, BaizeError *error);

/* Counts one copy, by its last state. */
void outcomes_add(Outcomes *outcomes, const BaizeBallState *balls);

/* In how many copies a ball ended in any pocket. For the cue ball, those are the scratches. */
uint32_t outcomes_pocketed(const Outcomes *outcomes, uint32_t ball);

/* count / copies, and its standard error. Both are NaN without copies. */
double outcomes_probability(const Outcomes *outcomes, uint32_t count);
double outcomes_standard_error(const Outcomes *outcomes, double chance);

/* The lowest count that gets `shade`, from 0 to shades - 1, when the highest count is `peak`. */
uint32_t outcomes_shade_floor(uint32_t peak, int shade, int shades);
/* The shade for `count`; -1 for none. */
int outcomes_shade(uint32_t count, uint32_t peak, int shades);
