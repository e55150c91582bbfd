#include "cli/sweep/fingerprint.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/file.h"

static uint64_t add_text(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text) + 1, hash);
}

uint64_t fingerprint_run(const BaizeScene *scene, const char *text, const char *const *words,
                         bool is_double)
{
    uint64_t hash = add_text(baize_scene_hash(scene), baize_version());
    hash = add_text(add_text(hash, text), is_double ? "double" : "float");
    for (; *words; ++words) {
        hash = add_text(hash, *words);
    }
    return hash;
}

static BaizeStatus check_unchanged(const char *key, const char *path, uint64_t hash, json_t *seen,
                                   BaizeError *error)
{
    const json_t *before = json_object_get(seen, key);
    if (before && json_integer_value(before) != (json_int_t)hash) {
        return FAIL(
            error, BAIZE_BAD_FILE,
            "%s has changed during the sweep; the same command makes the runs that this outdates",
            path);
    }
    return json_object_set_new_nocheck(seen, key, json_integer((json_int_t)hash)) == 0
               ? BAIZE_OK
               : FAIL_MEMORY(error);
}

BaizeStatus fingerprint_add_inputs(uint64_t *fingerprint, const BaizeScene *scene, json_t *seen,
                                   BaizeError *error)
{
    /* The first is the scene file, whose comments and layout change nothing. */
    for (uint32_t i = 1; baize_scene_input(scene, i); ++i) {
        const char *path = baize_scene_input(scene, i);
        uint64_t hash = 0;
        (void)file_hash(path, &hash); /* A texture may be missing. */
        TRY(check_unchanged(path, path, hash, seen, error));
        *fingerprint = XXH3_64bits_withSeed(&hash, sizeof hash, *fingerprint);
    }
    return BAIZE_OK;
}

BaizeStatus fingerprint_check_scene(const char *path, json_t *seen, BaizeError *error)
{
    char *text = NULL;
    TRY(baize_scene_resolve(path, NULL, 0, &text, error));
    uint64_t hash = add_text(0, text);
    free(text);
    /* The key is "", because a mesh given as the scene is also in `seen` under its path. */
    return check_unchanged("", path, hash, seen, error);
}
