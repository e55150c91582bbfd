/* Cutting surfaces into patches, for contact between triangles. */
#pragma once

#include "backend/host_lanes.h"
#include "mesh/sides.h"
#include "model/model.h"

#define GRID_CELLS 4 /* each way, in a patch */
#define NO_SEAM 1e9  /* the seam distance of a vertex that is near no seam */

/* A cloth or a mesh collider that is being cut. */
typedef struct Cutting {
    Model *model;
    Patch patch;        /* what its patches have in common */
    bool can_tear;      /* Then each corner is a vertex of its own, whose slot may change. */
    bool *is_taken;     /* per slot: some patch has it as a feature */
    int *corner_places; /* if it can tear: where patch_slots has each corner */
} Cutting;

/* These add patches, and then pad them to a multiple of FANOUT. `corners` has three slots for each
 * triangle. */
BaizeStatus patches_cut_grid(Cutting *cutting, const int *slots, int columns, int rows,
                             BaizeError *error);
BaizeStatus patches_cut_mesh(Cutting *cutting, const uint32_t *corners, uint32_t triangles,
                             BaizeError *error);

BaizeStatus patches_cut_proxy(Cutting *cutting, const MeshCollider *proxy, BaizeError *error);

static inline Vec3 start_of(const Model *model, int slot)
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
