/* Which parts of a mesh collider enclose a solid, that cloth may be let out of. */
#pragma once

#include "model/model.h"

/* Sets `facing` in its patches, which are those from `first_patch`
 * on. */
BaizeStatus mesh_collider_find_facing(Model *model, const MeshCollider *mesh_collider,
                                      size_t first_patch, BaizeError *error);
