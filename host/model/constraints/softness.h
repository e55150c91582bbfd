/* Springs and pins that give: their constants, and the substeps that they need. */
#pragma once

#include "model/cloth/sheet.h"

Softness softness_of(BaizeSoftness def, double step);
/* The substeps a second that a scene's springs and soft pins need, and which needs the most. */
#define SOFT_CAUSE_BYTES 32
double soft_rate(const BaizeScene *scene, const Sheet *sheets, char cause[SOFT_CAUSE_BYTES]);
BaizeStatus soft_warn(Model *model, double needed, const char *cause, uint32_t substeps,
                      BaizeError *error);
