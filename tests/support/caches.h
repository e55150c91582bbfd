/* For tests of mesh colliders: a floor, and caches for it. */
#pragma once

#include "support/io_checks.h"

/* A 2 m square that faces +y. */
#define FLOOR_OBJ "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n"

typedef float FloorFrame[4][3];

/* The floor; then raised by 1 m; then with its +x side 2 m higher still, which is 45 degrees. */
static const FloorFrame RISING[] = {{{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}},
                                    {{-1, 1, -1}, {-1, 1, 1}, {1, 1, 1}, {1, 1, -1}},
                                    {{-1, 1, -1}, {-1, 1, 1}, {1, 3, 1}, {1, 3, -1}}};

static inline void write_headed(const char *path, const void *header, size_t header_bytes,
                                const void *data, size_t bytes)
{
    char whole[1024];
    require(header_bytes + bytes <= sizeof whole, "%s is too long", path);
    memcpy(whole, header, header_bytes);
    memcpy(whole + header_bytes, data, bytes);
    write_bytes(path, whole, header_bytes + bytes);
}

/* The header need not agree with `bytes`. */
static inline void write_pc2(const char *path, int32_t vertices, int32_t frames, float spacing,
                             const void *data, size_t bytes)
{
    const struct {
        char magic[12];
        int32_t version;
        int32_t vertices;
        float start;
        float spacing;
        int32_t frames;
    } header = {"POINTCACHE2", 1, vertices, 0, spacing, frames};
    write_headed(path, &header, sizeof header, data, bytes);
}

/* As floor.obj and rising.pc2. */
static inline void write_floor(void)
{
    write_text("floor.obj", FLOOR_OBJ);
    write_pc2("rising.pc2", 4, 3, 1, RISING, sizeof RISING);
}
