/* A cloth's BAIZE_WELD_SPLITS: its splits are closed, but not those between its objects, nor those
 * between its panels, which are the pieces of its mesh that a seam or a spring joins. */
#pragma once

#include "baize/seam.h"
#include "scene/scene.h"

/* Replaces the cloth's welds. No vertex is moved, so the mesh stays as the lasting hash has it. */
BaizeStatus scene_splits_close(SceneCloth *cloth, BaizeError *error);

/* Whether it has any welds of this kind. */
bool scene_splits_are_closed(const SceneCloth *cloth);
/* Whether it is those that make these two vertices one. */
bool scene_splits_join(const SceneCloth *cloth, uint32_t a, uint32_t b);

/* Takes stitches within the cloth, and opens the splits between the panels that they join. The ends
 * of one may stay welded by way of other pieces, as they do among separate triangles. */
BaizeStatus scene_splits_part_panels(SceneCloth *cloth, const BaizeStitch *stitches, uint32_t count,
                                     BaizeError *error);

/* Gives it a `weld` of 0, with a warning that ends in `reason`. */
BaizeStatus scene_splits_open(BaizeScene *scene, SceneCloth *cloth, const char *reason,
                              BaizeError *error);
