/* A scene's top-level `springs`, as spring joints grouped into islands. */
#pragma once

#include "model/cloth/sheet.h"

/* The substeps per second that chains of springs need to hold up their balls. */
BaizeStatus spring_joints_rate(const BaizeScene *scene, const Sheet *sheets, double *rate,
                               BaizeError *error);
/* Call it after the scene's cloths and balls have been added. */
BaizeStatus spring_joints_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              double step, BaizeError *error);
