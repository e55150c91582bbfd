#include "cli/common/scene_options.h"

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
