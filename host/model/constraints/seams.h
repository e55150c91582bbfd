/* A scene's stitches, in colours that share no particle. */
#pragma once

#include "model/cloth/sheet.h"

/* After the scene's cloths. `rate` is its substeps a second. */
BaizeStatus seams_add(Model *model, const BaizeScene *scene, const Sheet *sheets, double rate,
                      BaizeError *error);
double seams_end(const BaizeScene *scene);
