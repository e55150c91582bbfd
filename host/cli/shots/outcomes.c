#include "cli/shots/outcomes.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

BaizeStatus odds_create(const BaizeScene *scene, Odds **odds, BaizeError *error)
{
    uint32_t ball_count = baize_scene_ball_count(scene);
    *odds = calloc(1, sizeof(Odds) + ball_count * sizeof(BallOdds));
    if (!*odds) {
        return FAIL_MEMORY(error);
    }
    (*odds)->scene = scene;
    (*odds)->cue_ball = baize_scene_shot(scene, 0)->ball;
    (*odds)->ball_count = ball_count;
    return BAIZE_OK;
}

/* A ball in a pocket's jaws is beyond the cushions, and counts for the nearest cell. */
static int cell_of(double position, double extent, int cells)
{
    return (int)fmin(fmax((position / extent + 0.5) * cells, 0), cells - 1);
}

void odds_add(Odds *odds, const BaizeBallState *balls)
{
    ++odds->copies;
    for (uint32_t i = 0; i < odds->ball_count; ++i) {
        if (balls[i].pocket != BAIZE_POCKET_NONE) {
            ++odds->balls[i].pockets[balls[i].pocket];
        }
    }
    const BaizeTableDef *table = baize_scene_table(odds->scene);
    const BaizeBallState *cue_ball = &balls[odds->cue_ball];
    if (cue_ball->pocket == BAIZE_POCKET_NONE) {
        ++odds->cells[cell_of(cue_ball->position[2], table->width, ODDS_ROWS)]
                     [cell_of(cue_ball->position[0], table->length, ODDS_COLUMNS)];
    }
}

uint32_t odds_pocketed(const Odds *odds, uint32_t ball)
{
    uint32_t count = 0;
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
        count += odds->balls[ball].pockets[pocket];
    }
    return count;
}

double odds_chance(const Odds *odds, uint32_t count)
{
    return odds->copies > 0 ? (double)count / odds->copies : NAN;
}

double odds_error(const Odds *odds, double chance)
{
    return odds->copies > 0 ? sqrt(chance * (1 - chance) / odds->copies) : NAN;
}

/* Shades go by the square root of the count, which shows the thin parts beside a sharp peak. */
uint32_t odds_shade_floor(uint32_t peak, int shade, int shades)
{
    double share = (double)shade / shades;
    return (uint32_t)fmax(shade + 1, ceil(peak * share * share));
}

int odds_shade(uint32_t count, uint32_t peak, int shades)
{
    int shade = shades - 1;
    while (shade >= 0 && count < odds_shade_floor(peak, shade, shades)) {
        --shade;
    }
    return shade;
}
