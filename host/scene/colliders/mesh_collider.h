/* A mesh collider in a scene: its own copy of the mesh and the cache, and where they are placed. */
#pragma once

#include "baize/scene.h"
#include "base/maths.h"
#include "mesh/weld.h"

/* Checks the mesh and the cache, and gives `kept` copies of them. `kept` has the other keys
 * already, and needs collider_free even after a failure. */
BaizeStatus scene_mesh_collider_adopt(const BaizeScene *scene, const BaizeColliderDef *given,
                                      BaizeColliderDef *kept, BaizeError *error);

/* Finds an adopted collider's welds. The caller frees them, even after a failure. */
BaizeStatus scene_mesh_collider_weld(const BaizeColliderDef *def, Welds *welds, BaizeError *error);

/* Warns if the collider about to be added seems not to be in metres. */
BaizeStatus scene_mesh_collider_warn(BaizeScene *scene, const BaizeColliderDef *def,
                                     BaizeError *error);

/* Three vertices for each triangle, as welded. Returns how many it wrote: those that the welds
 * collapse are left out. `corners` must fit them all. */
size_t mesh_collider_triangulate(const BaizeScene *scene, uint32_t collider, uint32_t *corners);

/* A mesh without a cache has one frame: itself. */
static inline uint32_t mesh_collider_frame_count(const BaizeColliderDef *def)
{
    return def->cache != NULL ? def->cache->frame_count : 1;
}

/* A time, as a linear interpolation between two frames. */
typedef struct FrameBlend {
    uint32_t from;
    uint32_t to;
    double share;
} FrameBlend;

FrameBlend mesh_collider_blend_at(const BaizeColliderDef *def, double time);

static inline FrameBlend just_frame(uint32_t frame)
{
    return (FrameBlend){frame, frame, 0};
}

/* In world space, before any path. `rotation` is that of def->rotate. */
void mesh_collider_vertex(const BaizeColliderDef *def, const Rotation *rotation, FrameBlend blend,
                          uint32_t vertex, double position[3]);
