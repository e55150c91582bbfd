/* A pool table: its cushions and pockets for balls, and box colliders for cloth. */
#pragma once

#include "model/model.h"

/* Whether the scene has a level table, a few free balls, and no colliders or spring joints. */
bool scene_is_plain_table(const BaizeScene *scene);
BaizeStatus table_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
