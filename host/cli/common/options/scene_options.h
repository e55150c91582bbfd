/* The options of every command that takes a scene file. */
#pragma once

#include "baize/checkpoint.h"
#include "cli/common/options/options.h"

typedef struct SceneOptions {
    uint32_t frames; /* after scene_options_load, the scene's unless --frames was given */
    WordList overrides;
} SceneOptions;

/* Adds --frames and --set. */
void scene_options_add(Options *options, SceneOptions *scene_options);
/* Adds --set alone, for a command whose --frames means something else. */
void scene_options_add_set(Options *options, SceneOptions *scene_options);

/* The scene file is the first operand. */
BaizeStatus scene_options_path(const Options *options, const char **path, BaizeError *error);
BaizeStatus scene_options_load(const Options *options, SceneOptions *scene_options,
                               BaizeScene **scene, BaizeError *error);

/* Opens a checkpoint for a run of `scene` that ends at frame `frames`. Close it after a failure
 * too. */
BaizeStatus scene_options_open_checkpoint(const char *path, BaizeScene *scene, uint32_t frames,
                                          BaizeCheckpoint **checkpoint, BaizeError *error);
