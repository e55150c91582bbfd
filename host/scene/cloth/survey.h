/* Counting the defects of a cloth's mesh, in world space and after welding. */
#pragma once

#include "scene/scene.h"

/* Fills cloth->survey. Call it again whenever the cloth's welds change. */
BaizeStatus scene_mesh_survey(SceneCloth *cloth, BaizeError *error);
