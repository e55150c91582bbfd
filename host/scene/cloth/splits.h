/* BAIZE_WELD_SPLITS for a cloth: welds the splits that exporters make, except between OBJ objects
 * and between panels. Panels are connected components that a seam or a spring joins. */
#pragma once

#include "baize/seam.h"
#include "scene/scene.h"

/* Replaces the cloth's welds. No vertex is moved, so the mesh stays as the lasting hash has it. */
BaizeStatus scene_splits_close(SceneCloth *cloth, BaizeError *error);

/* Whether the cloth has any welded splits. */
bool scene_splits_are_closed(const SceneCloth *cloth);
/* Whether a welded split joins these two vertices. */
bool scene_splits_join(const SceneCloth *cloth, uint32_t a, uint32_t b);

/* Takes stitches within the cloth, and opens the splits between the panels that they join. The ends
 * of one may stay welded through other components, as they do among separate triangles. */
BaizeStatus scene_splits_part_panels(SceneCloth *cloth, const BaizeStitch *stitches, uint32_t count,
                                     BaizeError *error);

/* Sets the cloth's `weld` to 0, with a warning that ends in `reason`. */
BaizeStatus scene_splits_open(BaizeScene *scene, SceneCloth *cloth, const char *reason,
                              BaizeError *error);
