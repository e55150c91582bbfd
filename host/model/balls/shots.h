/* A scene's cue shots, with their random noise applied. */
#pragma once

#include "baize/pool.h"
#include "model/model.h"

/* The cue for a shot, ignoring its noise. */
Cue cue_of(const BaizeShotDef *shot, double ball_mass, double step);
BaizeStatus shots_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
