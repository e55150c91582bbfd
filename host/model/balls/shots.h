/* A scene's shots, with their noise drawn. */
#pragma once

#include "baize/pool.h"
#include "model/model.h"

/* Without the shot's noise. */
Cue cue_of(const BaizeShotDef *shot, double ball_mass, double step);
BaizeStatus shots_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
