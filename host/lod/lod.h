/* `lod`: a world is built from scenes whose cloths are coarser, and knows only their vertices. The
 * scenes' own are details, which the coarse triangles carry. A mesh sheds its slivers likewise. */
#pragma once

#include "backend/buffers.h"
#include "baize/scene.h"
#include "base/array.h"

typedef struct Detail {
    uint32_t corners[3]; /* coarse vertices; the same thrice if it is one */
    uint32_t stand_in;   /* the coarse vertex that is held or pushed in its place */
    DetailReals reals;
} Detail;

/* Vertices are numbered through all scenes. It is empty if no cloth has `lod` or sheds slivers. */
typedef struct Lod {
    ARRAY(Detail) details;
    ARRAY(uint32_t) cloth_ends; /* one past each cloth's last detail */
    ARRAY(uint32_t) originals;  /* per coarse vertex: the nearest detail */
    bool is_used;               /* Some cloth has changed. */
    uint32_t collapsed;         /* vertices that the cloths with no `lod` have shed */
} Lod;

static inline uint32_t lod_stand_in(const Lod *lod, uint32_t vertex)
{
    return lod->details.count > 0 ? lod->details.items[vertex].stand_in : vertex;
}

static inline uint32_t lod_original(const Lod *lod, uint32_t coarse_vertex)
{
    return lod->details.count > 0 ? lod->originals.items[coarse_vertex] : coarse_vertex;
}

/* coarse_scene.c */
bool scene_may_have_lod(const BaizeScene *scene);
/* Adds to `lod`. The coarse scene borrows from `scene`, and needs lod_scene_free also after a
 * failure. */
BaizeStatus lod_scene_create(const BaizeScene *scene, Lod *lod, BaizeScene **coarse,
                             BaizeError *error);
void lod_scene_free(BaizeScene *coarse);
void lod_free(Lod *lod);

/* coarse_cloth.c: makes a copy of one of the scene's cloths coarse, and adds its vertices to `lod`.
 * The copy's `mesh` is then its own, with its `welds`, or NULL. */
typedef struct SceneCloth SceneCloth;
BaizeStatus lod_coarsen(const BaizeScene *scene, uint32_t cloth, SceneCloth *copy, Lod *lod,
                        BaizeError *error);
bool lod_may_change(const BaizeScene *scene, const SceneCloth *cloth);
