/* A pool table, as balls meet it and as cloth does. */
#pragma once

#include "model/cloth/sheet.h"

bool scene_is_plain_table(const BaizeScene *scene);
BaizeStatus table_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
