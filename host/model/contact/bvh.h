/* The broad phase's BVH: the patches and tree layout of each scene. Kernels refit its boxes. */
#pragma once

#include "model/model.h"

/* Call it after all cloths and mesh colliders have been added. */
BaizeStatus bvhs_add(Model *model, const Machine *machine, BaizeError *error);
