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

/* A file or folder by whatever name, as a key. Empty if it is not there. */
static Phrase identify(const char *path)
{
    Phrase key = {""};
    struct stat file;
    if (stat(path, &file) == 0) {
        snprintf(key.text, sizeof key.text, "%jx:%jx", (uintmax_t)file.st_dev,
                 (uintmax_t)file.st_ino);
    }
    return key;
}

/* `places` maps each input, and each folder above one, to that input's name. */
static BaizeStatus add_places(json_t *places, const char *path, const char *input,
                              BaizeError *error)
{
    char real[PATH_MAX];
    if (!realpath(path, real)) {
        return BAIZE_OK;
    }
    for (char *end = real + strlen(real); end && end > real; end = strrchr(real, '/')) {
        *end = '\0';
        Phrase key = identify(real);
        if (key.text[0] && json_object_set_new(places, key.text, json_string_nocheck(input)) != 0) {
            return FAIL_MEMORY(error);
        }
    }
    return BAIZE_OK;
}

/* An input may be a link, and then both of its ends count. */
static BaizeStatus add_scene(json_t *places, const BaizeScene *scene, BaizeError *error)
{
    const char *input = NULL;
    for (uint32_t i = 0; (input = baize_scene_input(scene, i)) != NULL; ++i) {
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s", input);
        TRY(add_places(places, dirname(copy), input, error));
        TRY(add_places(places, input, input, error));
    }
    return BAIZE_OK;
}

/* A file's name comes from one override, so it is enough to load each item of each list once.
 * `loaded` has the overrides of the scenes that have been. */
static BaizeStatus add_choice(json_t *places, json_t *loaded, const Plan *plan,
                              const Choice *choice, BaizeError *error)
{
    char *const *varied = choice->overrides.items + plan->scene_options.overrides.count;
    bool is_new = false;
    for (size_t i = 0; i < plan->varied.count; ++i) {
        is_new |= plan->variations[i].item_count > 0 && !json_object_get(loaded, varied[i]);
    }
    BaizeScene *scene = NULL;
    if (!is_new || baize_scene_load(plan->scene_path, (const char *const *)choice->overrides.items,
                                    choice->overrides.count, &scene, NULL) != BAIZE_OK) {
        return BAIZE_OK;
    }
    BaizeStatus status = add_scene(places, scene, error);
    baize_scene_destroy(scene);
    for (size_t i = 0; i < plan->varied.count && status == BAIZE_OK; ++i) {
        status = json_object_set_new_nocheck(loaded, varied[i], json_true()) == 0
                     ? BAIZE_OK
                     : FAIL_MEMORY(error);
    }
    return status;
}

static BaizeStatus check_path(const json_t *places, const char *path, BaizeError *error)
{
    const char *input = json_string_value(json_object_get(places, identify(path).text));
    return input ? FAIL_USAGE(error,
                              "%s: the sweep writes there, and could overwrite %s, an input; move "
                              "that, or give another --out",
                              path, input)
                 : BAIZE_OK;
}

static BaizeStatus check_places(json_t *places, json_t *loaded, const Plan *plan, const char *out,
                                BaizeError *error)
{
    TRY(add_scene(places, plan->example, error));
    for (uint32_t run = 0; run < plan->combinations; ++run) {
        Choice choice;
        BaizeStatus status = plan_choose(plan, run, &choice, error);
        status = status == BAIZE_OK ? add_choice(places, loaded, plan, &choice, error) : status;
        text_list_free(&choice.overrides);
        TRY(status);
    }
    for (uint32_t run = 0; run < plan->run_count; ++run) {
        Folder folder = folder_of_run(out, run);
        TRY(check_path(places, folder_path(&folder, "").text, error));
    }
    TRY(check_path(places, summary_path(out, "part").text, error));
    return check_path(places, summary_path(out, "csv").text, error);
}

BaizeStatus inputs_check(const Plan *plan, const char *out, BaizeError *error)
{
    json_t *places = json_object();
    json_t *loaded = json_object();
    BaizeStatus status =
        places && loaded ? check_places(places, loaded, plan, out, error) : FAIL_MEMORY(error);
    json_decref(places);
    json_decref(loaded);
    return status;
}
