/* The records of grippers. Their fingers are ordinary colliders. */
#pragma once

#include "model/model.h"

/* Call it once every scene has been added. */
BaizeStatus grippers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
