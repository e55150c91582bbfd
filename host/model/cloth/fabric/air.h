/* Wind: gusts as a sum of travelling waves, and the substeps that explicit air drag needs. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus air_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
/* In substeps per second. */
double air_rate(const Sheet *sheet, const BaizeScene *scene);
