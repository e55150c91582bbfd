/* For tests of scene files: what is refused, and what changes the hash. */
#pragma once

#include "support/io_checks.h"

typedef struct Fault {
    const char *input;
    const char *message; /* or a part of it */
} Fault;

static inline BaizeStatus try_load(const char *yaml, const char *override)
{
    write_text("s.yaml", yaml);
    BaizeScene *scene = NULL;
    BaizeStatus status = baize_scene_load("s.yaml", &override, override != NULL, &scene, &error);
    assert_null(scene);
    assert_int_equal(baize_scene_load("s.yaml", &override, override != NULL, &scene, NULL), status);
    return status;
}

static inline void assert_faults(const Fault *faults, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        assert_refused(try_load(faults[i].input, NULL), BAIZE_BAD_FILE, faults[i].message);
    }
}

static inline uint64_t hash_of(const char *yaml)
{
    BaizeScene *scene = scene_from(yaml);
    uint64_t hash = baize_scene_hash(scene);
    baize_scene_destroy(scene);
    return hash;
}

static inline void assert_hashes_differ(const char *const *scenes, size_t count)
{
    uint64_t hashes[64];
    require(count <= COUNT_OF(hashes), "%zu scenes are too many", count);
    for (size_t i = 0; i < count; ++i) {
        hashes[i] = hash_of(scenes[i]);
        for (size_t j = 0; j < i; ++j) {
            require(hashes[i] != hashes[j], "%s\nhashes like\n%s", scenes[i], scenes[j]);
        }
    }
}
