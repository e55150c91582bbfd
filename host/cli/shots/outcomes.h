/* Where the balls ended, counted over copies of a scene. Its size does not grow with them. */
#pragma once

#include "baize/pool.h"

enum {
    ODDS_COLUMNS = 128, /* cells along the bed, from the head */
    ODDS_ROWS = 64,     /* and across it, from the left */
};

typedef struct BallOdds {
    uint32_t pockets[BAIZE_POCKET_OFF + 1]; /* copies in which it ended in each, or off the table */
} BallOdds;

typedef struct Odds {
    const BaizeScene *scene;
    uint32_t cue_ball; /* the first shot's */
    uint32_t copies;
    uint32_t unfinished;                     /* copies still in play when their time ran out */
    uint32_t cells[ODDS_ROWS][ODDS_COLUMNS]; /* copies in which the cue ball ended in each */
    uint32_t ball_count;
    BallOdds balls[];
} Odds;

/* The scene needs a table and a shot, and must outlive the odds. Release them with free. */
BaizeStatus odds_create(const BaizeScene *scene, Odds **odds, BaizeError *error);

/* Counts one copy, by its last state. */
void odds_add(Odds *odds, const BaizeBallState *balls);

/* In how many copies a ball ended in any pocket. For the cue ball, those are the scratches. */
uint32_t odds_pocketed(const Odds *odds, uint32_t ball);

/* The share of the copies that `count` is, and its standard error. Both are NaN without copies. */
double odds_chance(const Odds *odds, uint32_t count);
double odds_error(const Odds *odds, double chance);

/* The fewest copies that earn a shade, from 0 to shades - 1, where the fullest place has `peak`. */
uint32_t odds_shade_floor(uint32_t peak, int shade, int shades);
/* The last shade that `count` earns; -1 for none. */
int odds_shade(uint32_t count, uint32_t peak, int shades);
