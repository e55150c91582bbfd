/* Each scene's patches, and the tree over them. */
#pragma once

#include "model/model.h"

/* After all cloths and mesh colliders. */
BaizeStatus bvhs_add(Model *model, const Machine *machine, BaizeError *error);
