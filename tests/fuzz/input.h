/* What the fuzzers share. The readers take paths, so each input becomes a file in the current
 * folder, which tests/fuzz/run makes a scratch one. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "baize/baize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void expect(bool holds)
{
    if (!holds) {
        abort();
    }
}

static inline void put_file(const char *path, const char *mode, const void *data, size_t size)
{
    FILE *file = fopen(path, mode);
    expect(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

/* A refusal must say why. */
static inline bool is_accepted(BaizeStatus status, const BaizeError *error)
{
    expect(status == BAIZE_OK || (error->status == status && error->message[0] != '\0'));
    return status == BAIZE_OK;
}

static inline BaizeWorld *try_world(const BaizeScene *scene)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_CPU;
    def.threads = 1;
    def.defers_preroll = true;
    BaizeWorld *world = NULL;
    BaizeError error = {0};
    (void)is_accepted(baize_world_create(scene, &def, &world, &error), &error);
    return world;
}
