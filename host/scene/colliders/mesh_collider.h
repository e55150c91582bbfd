/* A mesh collider in a scene: its own copy of the mesh and the cache, and where they are placed. */
#pragma once

#include "baize/scene.h"
#include "base/maths.h"
#include "mesh/weld.h"

/* Checks and copies the fields of a mesh collider. `kept` needs collider_free also after a failure.
 */
BaizeStatus scene_mesh_collider_adopt(const BaizeScene *scene, const BaizeColliderDef *given,
                                      BaizeColliderDef *kept, BaizeError *error);

/* Of a collider that has been adopted. The caller frees them, also after a failure. */
BaizeStatus scene_mesh_collider_weld(const BaizeColliderDef *def, Welds *welds, BaizeError *error);

/* Warns of the size of the scene's next collider. */
BaizeStatus scene_mesh_collider_warn(BaizeScene *scene, const BaizeColliderDef *def,
                                     BaizeError *error);

/* Three vertices for each triangle, as welded. Returns how many it wrote: those that the welds
 * collapse are left out. `corners` has room for all. */
size_t mesh_collider_triangulate(const BaizeScene *scene, uint32_t collider, uint32_t *corners);

/* Frees what a stored collider of any shape owns. */
void collider_free(const BaizeColliderDef *collider);

/* A mesh without a cache has one frame: itself. */
static inline uint32_t mesh_collider_frame_count(const BaizeColliderDef *def)
{
    return def->cache != NULL ? def->cache->frame_count : 1;
}

/* A time, as a share of the way from one frame to another. */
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
