/* The inside of a scene, for the files that build one. Others read it through baize/scene.h. */
#pragma once

#include "baize/pool.h"
#include "baize/scene.h"
#include "baize/seam.h"
#include "base/array.h"
#include "base/text.h"
#include "mesh/weld.h"
#include "scene/origins.h"

/* Two vertices of a cloth that lie in one place, and that a seam or a spring joins. */
typedef struct SewnSplit {
    uint32_t ends[2];
} SewnSplit;

/* Allocated one by one, because `def` points into it. */
typedef struct SceneCloth {
    BaizeClothDef def;
    BaizeMaterialDef material;
    BaizeSpringNetworkDef springs; /* This or the fabric is all zero. */
    BaizeFabricDef fabric;
    BaizeMesh *mesh;
    BaizeMesh *coarse;      /* `mesh` before `subdivide`, if its welds may yet change; or NULL */
    Welds welds;            /* of `mesh`, whose faces do not show them */
    BaizeMeshSurvey survey; /* zero for a grid */
    ARRAY(SewnSplit) sewn_splits;
    uint32_t first_vertex;
    uint32_t vertex_count;
    double low[3]; /* The box round the cloth as it starts, in world space. */
    double high[3];
} SceneCloth;

struct BaizeScene {
    BaizeSceneDef def;
    BaizeCameraDef camera;
    BaizeAirDef air;
    bool has_table;
    BaizeTableDef table;
    BaizeTableLayout layout;
    uint32_t ball_warnings; /* of doubtful places on the table */
    uint32_t vertex_count;
    bool keeps_slivers; /* as a checkpoint that it is to go on from does */
    ARRAY(SceneCloth *) cloths;
    ARRAY(BaizePinDef) pins;           /* Each owns its `vertices` and its `path`. */
    ARRAY(BaizeColliderDef) colliders; /* Each owns its `path`, `mesh` and `cache`. */
    ARRAY(Welds) collider_welds;       /* per collider; its mesh's faces do not show them */
    ARRAY(BaizeBallDef) balls;         /* Each owns its `path`. */
    ARRAY(BaizeSpringDef) springs;
    ARRAY(BaizeShotDef) shots;
    ARRAY(BaizeSeamDef) seams; /* Each owns its `stitches`. */
    TextList names;            /* What every `name` and `texture` above points to. */
    TextList inputs;
    TextList warnings;
    /* Of the first things of each kind, which a file gave. */
    ARRAY(Origin) origins[SUBJECT_COUNT];
};

void scene_cloth_free(SceneCloth *cloth);

/* The lowest of the vertices that `weld` has made one with this. */
uint32_t scene_cloth_particle(const SceneCloth *cloth, uint32_t vertex);

/* Points *name, unless it is NULL, at a copy that lasts as long as the scene. */
BaizeStatus scene_keep_name(BaizeScene *scene, const char **name, BaizeError *error);

/* Checks a cloth's material and the keys that go with it, and gives it its own copy. */
BaizeStatus scene_material_adopt(SceneCloth *cloth, BaizeError *error);

/* def_adopt for the `add` functions, which also need a scene. */
BaizeStatus scene_adopt(const BaizeScene *scene, void *def, const void *given,
                        const char *type_name, BaizeError *error);
