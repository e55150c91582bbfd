/* A scene's own springs, as spring joints in islands. */
#pragma once

#include "model/cloth/sheet.h"

/* The substeps a second that chains of springs need to bear
 * their balls. */
BaizeStatus spring_joints_rate(const BaizeScene *scene, const Sheet *sheets, double *rate,
                               BaizeError *error);
/* After the scene's cloths and balls. */
BaizeStatus spring_joints_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              double step, BaizeError *error);
