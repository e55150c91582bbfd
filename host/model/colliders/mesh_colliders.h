/* Mesh colliders, the proxies of others, and the pins that follow colliders. */
#pragma once

#include "backend/host_lanes.h"
#include "model/model.h"

/* What a scene's mesh colliders take. */
typedef struct MeshColliderSize {
    uint64_t slots;
    uint64_t triangles; /* of meshes */
    uint64_t points;    /* likewise, in all frames */
} MeshColliderSize;

MeshColliderSize mesh_colliders_size(const BaizeScene *scene);

/* Once all the scenes are in. */
BaizeStatus mesh_colliders_add(Model *model, const BaizeScene *const *scenes, BaizeError *error);

/* NULL if that collider is no mesh. */
const MeshCollider *mesh_collider_of(const Model *model, uint32_t collider);

/* Makes room for `count` points that go through the frames of a collider, which is `def`. */
BaizeStatus posed_points_add(Model *model, const BaizeColliderDef *def, int scene, int collider,
                             size_t count, PosedPoints *posed, BaizeError *error);

static inline Real *posed_point(const Model *model, const PosedPoints *posed, uint32_t frame,
                                uint32_t point)
{
    const PoseTask *posing = &posed->posing;
    return model->posed_points.items +
           3 * ((size_t)posing->first_point + frame * (size_t)posing->frame_points + point);
}
