/* A cloth's material: a fabric or a mass-spring network. */
#pragma once

#include "scene/scene.h"

/* Checks the material that cloth->def points to, and gives the cloth its own copy. */
BaizeStatus scene_material_adopt(SceneCloth *cloth, BaizeError *error);
