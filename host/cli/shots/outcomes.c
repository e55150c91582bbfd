#include "cli/shots/outcomes.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

BaizeStatus outcomes_create(const BaizeScene *scene, Outcomes **outcomes, BaizeError *error)
{
    uint32_t ball_count = baize_scene_ball_count(scene);
    *outcomes = calloc(1, sizeof(Outcomes) + ball_count * sizeof(BallOutcomes));
    if (!*outcomes) {
        return FAIL_MEMORY(error);
    }
    (*outcomes)->scene = scene;
    (*outcomes)->cue_ball = baize_scene_shot(scene, 0)->ball;
    (*outcomes)->ball_count = ball_count;
    return BAIZE_OK;
}

/* A ball in a pocket's jaws is beyond the cushions, and counts for the nearest cell. */
static int cell_of(double position, double extent, int cells)
{
    return (int)fmin(fmax((position / extent + 0.5) * cells, 0), cells - 1);
}

void outcomes_add(Outcomes *outcomes, const BaizeBallState *balls)
{
    ++outcomes->copies;
    for (uint32_t i = 0; i < outcomes->ball_count; ++i) {
        if (balls[i].pocket != BAIZE_POCKET_NONE) {
            ++outcomes->balls[i].pockets[balls[i].pocket];
        }
    }
    const BaizeTableDef *table = baize_scene_table(outcomes->scene);
    const BaizeBallState *cue_ball = &balls[outcomes->cue_ball];
    if (cue_ball->pocket == BAIZE_POCKET_NONE) {
        ++outcomes->cells[cell_of(cue_ball->position[2], table->width, OUTCOMES_ROWS)]
                         [cell_of(cue_ball->position[0], table->length, OUTCOMES_COLUMNS)];
    }
}

uint32_t outcomes_pocketed(const Outcomes *outcomes, uint32_t ball)
{
    uint32_t count = 0;
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
        count += outcomes->balls[ball].pockets[pocket];
    }
    return count;
}

double outcomes_probability(const Outcomes *outcomes, uint32_t count)
{
    return outcomes->copies > 0 ? (double)count / outcomes->copies : NAN;
}

double outcomes_standard_error(const Outcomes *outcomes, double chance)
{
    return outcomes->copies > 0 ? sqrt(chance * (1 - chance) / outcomes->copies) : NAN;
}

/* Shades go by the square root of the count, which shows the thin parts beside a sharp peak. */
uint32_t outcomes_shade_floor(uint32_t peak, int shade, int shades)
{
    double fraction = (double)shade / shades;
    return (uint32_t)fmax(shade + 1, ceil(peak * fraction * fraction));
}

int outcomes_shade(uint32_t count, uint32_t peak, int shades)
{
    int shade = shades - 1;
    while (shade >= 0 && count < outcomes_shade_floor(peak, shade, shades)) {
        --shade;
    }
    return shade;
}
