/* Finds which components of a mesh collider enclose a solid, and which way their normals point, so
 * that cloth inside them can be let out. */
#pragma once

#include "model/model.h"

/* Sets Patch.facing for the collider's patches, which are those from `first_patch` on. */
BaizeStatus mesh_collider_find_facing(Model *model, const MeshCollider *mesh, size_t first_patch,
                                      BaizeError *error);
