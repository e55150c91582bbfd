/* What tells a contact pair's thickness: where each particle starts, and how far it is from a seam.
 */
#pragma once

#include "model/model.h"

BaizeStatus rest_proximity_add(Model *model, BaizeError *error);
