/* A scene's balls, as the kernels' records. */
#pragma once

#include "baize/pool.h"
#include "model/model.h"

/* Moves a ball, keeps its velocity and spin, and classifies its motion. `table` may be NULL. */
void ball_place(Ball *ball, const double position[3], double radius, const Table *table);

/* Call it after table_add. */
BaizeStatus balls_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
