#include "model/balls/balls.h"

#include "kernels/balls/free_motion.h"
#include "kernels/balls/table.h"

void ball_place(Ball *ball, const double position[3], double radius, const Table *table)
{
    Vec3 p = splat3(position);
    bool is_over = table != NULL && p.y >= 0 && is_over_bed(table, p);
    bool is_on_bed = is_over && p.y <= radius * (1 + 1e-7);
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(axis == 1 && is_on_bed ? radius : position[axis], &ball->position[axis],
                         &ball->low[axis]);
    }
    ball->pocket = table == NULL || is_over ? IN_PLAY : NOT_IN_PLAY;
    ball->is_parked = ball->contact_count = 0;
    ball->motion = is_on_bed && ball->move[1] == 0
                       ? bed_motion(splat3(ball->move), splat3(ball->roll),
                                    1e-6 * length_of(splat3(ball->move)))
                       : MOTION_AIRBORNE;
    ball->calm = ball->motion == MOTION_REST;
}

/* The spatial hash for the broad phase of many balls. */
static BaizeStatus add_grid(Model *model, SceneInts *ints, BaizeError *error)
{
    double smallest = HUGE_VAL;
    for (size_t b = (size_t)ints->first_ball; b < model->balls.count; ++b) {
        smallest = fmin(smallest, model->dynamic_balls.items[b].radius);
    }
    ARRAY_LAST(model->scene_reals).finest_cell = FINEST_CELL * smallest;
    ints->first_cell = (int)model->cell_heads.count;
    for (ints->cell_count = 1; ints->cell_count < 2 * ints->ball_count;) {
        ints->cell_count *= 2;
    }
    TRY(ARRAY_GROW(model->cell_heads, (size_t)ints->cell_count, error));
    TRY(GROW_TO(model->grid_entries, model->balls.count, error));
    TRY(GROW_TO(model->grid_entry_links, model->balls.count, error));
    return GROW_TO(model->neighbours, NEIGHBOURS * model->balls.count, error);
}

BaizeStatus balls_add(Model *model, const BaizeScene *scene, double step, BaizeError *error)
{
    SceneInts *ints = &ARRAY_LAST(model->scene_ints);
    size_t count = (size_t)ints->ball_count;
    if (model->balls.count + count > INT32_MAX / NEIGHBOURS) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "the scenes have more balls than a world holds");
    }
    BallSystemState state = {0};
    for (uint32_t b = 0; b < count; ++b) {
        const BaizeBallDef *def = baize_scene_ball(scene, b);
        Ball ball = {.orientation = {0, 0, 0, 1}};
        store3(ball.move, 1, scale(splat3(def->velocity), step));
        store3(ball.roll, 1, scale(splat3(def->spin), def->radius * step));
        ball_place(&ball, def->position, def->radius,
                   ints->table >= 0 ? &ARRAY_LAST(model->tables) : NULL);
        state.is_moving = state.was_moving = state.is_moving || is_busy(&ball);
        BallBody body = {def->radius, 1 / def->mass, sqrt(def->friction), def->restitution};
        TRY(ARRAY_PUSH(model->balls, ball, error));
        TRY(ARRAY_PUSH(model->dynamic_balls, body, error));
    }
    TRY(ARRAY_PUSH(model->ball_systems, state, error));
    TRY(ARRAY_PUSH(model->ball_travel, ANY_TRAVEL, error));
    return count > FEW_BALLS ? add_grid(model, ints, error) : BAIZE_OK;
}
