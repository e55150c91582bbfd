/* The files that a scene file names. Each joins the scene's inputs, of which the scene file is the
 * first, and is looked for beside that. */
#pragma once

#include "baize/scene.h"
#include "io/yaml/tree.h"

/* *path lasts as long as the scene. */
BaizeStatus scene_add_input(BaizeScene *scene, const Node *node, const char **path,
                            BaizeError *error);

BaizeStatus scene_read_mesh(BaizeScene *scene, const Node *node, BaizeMesh **mesh,
                            BaizeError *error);

/* `node` is a file's name, or a map with one. The caller frees cache->positions. */
BaizeStatus scene_read_cache(BaizeScene *scene, const Node *node, const BaizeMesh *mesh,
                             BaizeCacheDef *cache, BaizeError *error);
