/* Splits surfaces into patches, the BVH's leaves: see kernels/layout/contact.h. Each patches_add_*
 * function pads the patch count to a multiple of FANOUT. */
#pragma once

#include "backend/host_lanes.h"
#include "mesh/sides.h"
#include "model/model.h"

#define GRID_CELLS 4 /* cells along each side of a grid's patch */
#define NO_SEAM 1e9  /* the seam distance of a vertex that is near no seam */

/* The state of splitting one cloth or mesh collider. */
typedef struct PatchBuilder {
    Model *model;
    Patch patch;         /* the fields that its patches have in common */
    bool can_tear;       /* If so, corners share no patch vertices, since their slots may change. */
    bool *is_taken;      /* per slot: some patch already owns its vertex feature */
    int *corner_indices; /* if it can tear: each corner's index in patch_slots */
} PatchBuilder;

/* `slots` has the slot of each vertex, row by row. */
BaizeStatus patches_add_grid(PatchBuilder *builder, const int *slots, int columns, int rows,
                             BaizeError *error);
/* `corners` has three slots per triangle. */
BaizeStatus patches_add_mesh(PatchBuilder *builder, const uint32_t *corners, uint32_t triangles,
                             BaizeError *error);

/* Adds the proxy of a box, capsule or sphere as a single patch. */
BaizeStatus patches_add_proxy(PatchBuilder *builder, const MeshCollider *proxy, BaizeError *error);

static inline Vec3 start_position(const Model *model, int slot)
{
    return add(load3(model->position.items + slot, model->stride),
               load3(model->low.items + slot, model->stride));
}

static inline const PatchShape *patch_shape(const Model *model, size_t patch)
{
    return &model->patch_shapes.items[model->patches.items[patch].shape];
}

/* The slot of a patch's vertex. Only the low byte of `vertex` counts, as in a packed feature. */
static inline int patch_slot(const Model *model, size_t patch, unsigned vertex)
{
    return model->patch_slots.items[PATCH_AT(patch, vertex & 0xFF)];
}
