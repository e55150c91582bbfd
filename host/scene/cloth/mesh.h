/* Preparing a cloth's mesh: welding, surveying and subdividing it. */
#pragma once

#include "scene/scene.h"

/* Gives a cloth its own mesh in place of the caller's, with the welds and the survey. For a grid,
 * it only checks that the definition asks for none of this. */
BaizeStatus scene_mesh_adopt(SceneCloth *cloth, BaizeError *error);

/* Warns if a mesh that is `units` across in its file seems not to be in metres. */
BaizeStatus scene_mesh_warn_of_units(TextList *warnings, const char *label, double units,
                                     double scale, BaizeError *error);

/* Warns of the defects and the size of a cloth's mesh. On failure it has added no warning. */
BaizeStatus scene_mesh_warn(BaizeScene *scene, const SceneCloth *cloth, BaizeError *error);
