#include "cli/common/options/scene_options.h"

#include <string.h>

#include "cli/common/status.h"

void scene_options_add(Options *options, SceneOptions *scene_options)
{
    options_add(options, "--frames", "N", option_count, &scene_options->frames,
                "frames to simulate (default: as the scene says)");
    scene_options_add_set(options, scene_options);
}

void scene_options_add_set(Options *options, SceneOptions *scene_options)
{
    options_add(options, "--set", "KEY.PATH=VALUE", option_list, &scene_options->overrides,
                "change a key of the scene; may be repeated");
}

BaizeStatus scene_options_path(const Options *options, const char **path, BaizeError *error)
{
    if (options->operands.count == 0) {
        return FAIL_USAGE(error, "%s needs a scene file; see 'baize %s --help'",
                          options->help->name, options->help->name);
    }
    *path = options->operands.items[0];
    return BAIZE_OK;
}

BaizeStatus scene_options_load(const Options *options, SceneOptions *scene_options,
                               BaizeScene **scene, BaizeError *error)
{
    const char *path = NULL;
    TRY(scene_options_path(options, &path, error));
    TRY(baize_scene_load(path, scene_options->overrides.items, scene_options->overrides.count,
                         scene, error));
    if (!options_given(options, "--frames")) {
        scene_options->frames = baize_scene_def(*scene)->frames;
    }
    return BAIZE_OK;
}

BaizeStatus scene_options_open_checkpoint(const char *path, BaizeScene *scene, uint32_t frames,
                                          BaizeCheckpoint **checkpoint, BaizeError *error)
{
    TRY(baize_checkpoint_open(path, checkpoint, error));
    TRY(baize_checkpoint_fit_scene(*checkpoint, scene, error));
    const BaizeCheckpointInfo *info = baize_checkpoint_info(*checkpoint);
    if (info->frame > frames) {
        return FAIL_USAGE(error,
                          "%s is of frame %u, and the run ends at frame %u; --frames counts from "
                          "the start, so raise it",
                          path, info->frame, frames);
    }
    if (strcmp(info->version, baize_version()) != 0) {
        status_warn("%s was saved by baize %s; the run goes on, though not with the bits that that "
                    "version would give",
                    path, info->version);
    }
    if (info->scene_hash != baize_scene_hash(scene)) {
        status_warn("a preset or a default of this scene has changed since %s was saved; the run "
                    "goes on with the new values. To keep the old ones, give them in the scene",
                    path);
    }
    return BAIZE_OK;
}
