/* Mesh colliders, the proxies of others, and the pins that follow colliders. */
#pragma once

#include "backend/host_lanes.h"
#include "model/model.h"

/* mesh_colliders.c. What a scene's hulls take. */
typedef struct HullSize {
    uint64_t slots;
    uint64_t triangles; /* of meshes */
    uint64_t points;    /* likewise, in all frames */
} HullSize;

HullSize hulls_size(const BaizeScene *scene);

/* Once all the scenes are in. */
BaizeStatus hulls_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);

/* NULL if that collider is no mesh. */
const Hull *hull_of(const Model *model, uint32_t collider);

/* Makes room for `count` points that go through the frames of a collider, which is `def`. */
BaizeStatus cargo_add(Model *model, const BaizeColliderDef *def, int scene, int collider,
                      size_t count, Cargo *cargo, BaizeError *error);

static inline Real *cargo_point(const Model *model, const Cargo *cargo, uint32_t frame,
                                uint32_t point)
{
    const Carry *carry = &cargo->carry;
    return model->carried_points.items +
           3 * ((size_t)carry->first_point + frame * (size_t)carry->frame_points + point);
}

/* followers.c: after the hulls. */
BaizeStatus followers_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);
