/* Where on a scene's table a ball starts. */
#pragma once

#include "scene/scene.h"

/* For the ball about to be added: lifts it onto the bed if it is given at the bed's level, and
 * warns if it overlaps something. It does nothing without a table. */
BaizeStatus scene_ball_place(BaizeScene *scene, BaizeBallDef *ball, BaizeError *error);
