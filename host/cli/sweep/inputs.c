#include "cli/sweep/inputs.h"

#include <libgen.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common/output/format.h"
#include "cli/common/status.h"
#include "cli/sweep/folder.h"
#include "cli/sweep/summary.h"

/* A key made of the device and inode. Empty if the file does not exist. */
static ShortText identify(const char *path)
{
    ShortText key = {""};
    struct stat file;
    if (stat(path, &file) == 0) {
        snprintf(key.text, sizeof key.text, "%jx:%jx", (uintmax_t)file.st_dev,
                 (uintmax_t)file.st_ino);
    }
    return key;
}

/* `inputs` maps each input, and each folder above one, to that input's name. */
static BaizeStatus add_file_ids(json_t *inputs, const char *path, const char *input,
                                BaizeError *error)
{
    char real[PATH_MAX];
    if (!realpath(path, real)) {
        return BAIZE_OK;
    }
    for (char *end = real + strlen(real); end && end > real; end = strrchr(real, '/')) {
        *end = '\0';
        ShortText key = identify(real);
        if (key.text[0] && json_object_set_new(inputs, key.text, json_string_nocheck(input)) != 0) {
            return FAIL_MEMORY(error);
        }
    }
    return BAIZE_OK;
}

/* An input may be a link, and then both of its ends count. */
static BaizeStatus add_scene(json_t *inputs, const BaizeScene *scene, BaizeError *error)
{
    const char *input = NULL;
    for (uint32_t i = 0; (input = baize_scene_input(scene, i)) != NULL; ++i) {
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s", input);
        TRY(add_file_ids(inputs, dirname(copy), input, error));
        TRY(add_file_ids(inputs, input, input, error));
    }
    return BAIZE_OK;
}

/* A file's name comes from one override, so it is enough to load each item of each list once.
 * `loaded` has the overrides of the scenes that have been. */
static BaizeStatus add_config(json_t *inputs, json_t *loaded, const Plan *plan,
                              const RunConfig *config, BaizeError *error)
{
    char *const *varied = config->overrides.items + plan->scene_options.overrides.count;
    bool is_new = false;
    for (size_t i = 0; i < plan->varied.count; ++i) {
        is_new |= plan->variations[i].item_count > 0 && !json_object_get(loaded, varied[i]);
    }
    BaizeScene *scene = NULL;
    if (!is_new || baize_scene_load(plan->scene_path, (const char *const *)config->overrides.items,
                                    config->overrides.count, &scene, NULL) != BAIZE_OK) {
        return BAIZE_OK;
    }
    BaizeStatus status = add_scene(inputs, scene, error);
    baize_scene_destroy(scene);
    for (size_t i = 0; i < plan->varied.count && status == BAIZE_OK; ++i) {
        status = json_object_set_new_nocheck(loaded, varied[i], json_true()) == 0
                     ? BAIZE_OK
                     : FAIL_MEMORY(error);
    }
    return status;
}

static BaizeStatus check_path(const json_t *inputs, const char *path, BaizeError *error)
{
    const char *input = json_string_value(json_object_get(inputs, identify(path).text));
    return input ? FAIL_USAGE(error,
                              "%s: the sweep writes there, and could overwrite %s, an input; move "
                              "that, or give another --out",
                              path, input)
                 : BAIZE_OK;
}

static BaizeStatus check_overlaps(json_t *inputs, json_t *loaded, const Plan *plan, const char *out,
                                  BaizeError *error)
{
    TRY(add_scene(inputs, plan->example, error));
    for (uint32_t run = 0; run < plan->combinations; ++run) {
        RunConfig config;
        BaizeStatus status = plan_run_config(plan, run, &config, error);
        status = status == BAIZE_OK ? add_config(inputs, loaded, plan, &config, error) : status;
        text_list_free(&config.overrides);
        TRY(status);
    }
    for (uint32_t run = 0; run < plan->run_count; ++run) {
        Folder folder = folder_of_run(out, run);
        TRY(check_path(inputs, folder_path(&folder, "").text, error));
    }
    TRY(check_path(inputs, summary_path(out, "part").text, error));
    return check_path(inputs, summary_path(out, "csv").text, error);
}

BaizeStatus inputs_check(const Plan *plan, const char *out, BaizeError *error)
{
    json_t *inputs = json_object();
    json_t *loaded = json_object();
    BaizeStatus status =
        inputs && loaded ? check_overlaps(inputs, loaded, plan, out, error) : FAIL_MEMORY(error);
    json_decref(inputs);
    json_decref(loaded);
    return status;
}
