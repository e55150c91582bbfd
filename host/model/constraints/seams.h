/* Seams: a scene's stitches, graph-coloured so that those of one colour share no particle. */
#pragma once

#include "model/cloth/sheet.h"

/* Call it after the scene's cloths have been added. `rate` is ticks per second. */
BaizeStatus seams_add(Model *model, const BaizeScene *scene, const Sheet *sheets, double rate,
                      BaizeError *error);
/* When the last seam is closed, in seconds from the start of the preroll. */
double seams_end(const BaizeScene *scene);
