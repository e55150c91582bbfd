/* Rest proximity: each particle's initial position and distance to a seam. Contact uses them to
 * reduce the thickness of pairs that start close together or are sewn together. */
#pragma once

#include "model/model.h"

BaizeStatus rest_proximity_add(Model *model, BaizeError *error);
