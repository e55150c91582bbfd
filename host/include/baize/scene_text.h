/* Scenes from text in memory, for programs that generate them. The text has the keys of a scene
 * file, as YAML or JSON. */
#ifndef BAIZE_SCENE_TEXT_H
#define BAIZE_SCENE_TEXT_H

#include "baize/base.h"
#include "baize/scene.h"

BAIZE_BEGIN_C

/* Data that the text names in place of a file. Set `mesh` or `positions`. */
typedef struct BaizeAssetDef {
    uint32_t size; /* the same for every asset in an array, and the array's stride */
    const char *name;
    const BaizeMesh *mesh;  /* for a `mesh` key */
    const float *positions; /* for a `cache` key: x, y, z of each vertex, frame after frame */
    uint32_t frame_count;   /* of `positions` */
    uint32_t vertex_count;  /* in each of those frames */
} BaizeAssetDef;

#define BAIZE_ASSET_DEF_INIT                                                                       \
    {                                                                                              \
        .size = sizeof(BaizeAssetDef)                                                              \
    }

typedef struct BaizeSceneTextDef {
    uint32_t size;
    const char *text;   /* UTF-8 */
    const char *name;   /* Messages start with "NAME:LINE: ". NULL: they give only the key. */
    const char *folder; /* where relative paths start; NULL: the working directory */
    const char *const *overrides; /* as for baize_scene_load */
    size_t override_count;
    const BaizeAssetDef *assets; /* A name that none of them has is a file's. */
    size_t asset_count;
} BaizeSceneTextDef;

#define BAIZE_SCENE_TEXT_DEF_INIT                                                                  \
    {                                                                                              \
        .size = sizeof(BaizeSceneTextDef)                                                          \
    }

/* Like baize_scene_load, with the same checks and statuses. The scene copies what it uses of the
 * assets, and its inputs are only the files that the text names. On failure, *scene is NULL. */
BAIZE_API BaizeStatus baize_scene_parse(const BaizeSceneTextDef *def, BaizeScene **scene,
                                        BaizeError *error);

BAIZE_END_C

#endif
