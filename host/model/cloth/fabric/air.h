/* The wind and its gusts, and the substeps that thick air needs. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus air_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
double air_rate(const Sheet *sheet, const BaizeScene *scene);
