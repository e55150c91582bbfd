/* Balls and shots as the kernels take them, for set-up and for a caller's changes. */
#pragma once

#include "baize/pool.h"
#include "model/model.h"

/* Puts a ball somewhere with the motion that it has, and names that. `table` may be NULL. */
void ball_place(Ball *ball, const double position[3], double radius, const Table *table);

/* After the scene's table. */
BaizeStatus balls_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
