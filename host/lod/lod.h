/* Level of detail and sliver removal. A world is built from coarsened copies of its scenes, and
 * simulates only their vertices. Each original vertex is a Detail, embedded in a coarse
 * triangle. */
#pragma once

#include "backend/buffers.h"
#include "baize/scene.h"
#include "base/array.h"

typedef struct Detail {
    uint32_t corners[3];     /* coarse vertices; all equal if the vertex survives */
    uint32_t representative; /* the coarse vertex that pins and pushes act on instead */
    DetailReals reals;
} Detail;

/* Vertices are numbered across all scenes. It is empty if no cloth has `lod` or loses slivers. */
typedef struct Lod {
    ARRAY(Detail) details;
    ARRAY(uint32_t) cloth_ends; /* one past each cloth's last detail */
    ARRAY(uint32_t) originals;  /* per coarse vertex: the nearest detail */
    bool is_used;               /* Some cloth has changed. */
    ARRAY(uint32_t)
    collapsed; /* per scene: vertices removed with slivers, from cloths with no `lod` */
} Lod;

static inline uint32_t lod_representative(const Lod *lod, uint32_t vertex)
{
    return lod->details.count > 0 ? lod->details.items[vertex].representative : vertex;
}

static inline uint32_t lod_original(const Lod *lod, uint32_t coarse_vertex)
{
    return lod->details.count > 0 ? lod->originals.items[coarse_vertex] : coarse_vertex;
}

/* Whether lod_may_change holds for any of its cloths. */
bool scene_may_have_lod(const BaizeScene *scene);
/* Creates a coarse scene, and appends its embedding to `lod`. The coarse scene borrows from
 * `scene`. Call lod_scene_free even after a failure. */
BaizeStatus lod_scene_create(const BaizeScene *scene, Lod *lod, BaizeScene **coarse,
                             BaizeError *error);
void lod_scene_free(BaizeScene *coarse);
void lod_free(Lod *lod);

typedef struct SceneCloth SceneCloth;
/* Coarsens `copy`, a shallow copy of one of the scene's cloths, and appends its vertices to `lod`.
 * Afterwards copy->mesh is NULL, or the copy owns it and its `welds`. */
BaizeStatus lod_coarsen(const BaizeScene *scene, uint32_t cloth, SceneCloth *copy, Lod *lod,
                        BaizeError *error);
/* Whether the cloth has `lod`, or is a mesh whose slivers may be removed. */
bool lod_may_change(const BaizeScene *scene, const SceneCloth *cloth);
