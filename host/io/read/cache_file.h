/* Reads the frames of a collider's cache: a PC2 or .npy file, or a sequence of meshes. */
#pragma once

#include "base/array.h"
#include "base/text.h"

/* The caller sets the first two, and frees `positions` also after a failure. */
typedef struct CacheFrames {
    uint32_t vertex_count; /* that every frame must have */
    double spacing;        /* frames of animation from one to the next, if the file says */
    uint32_t count;
    ARRAY(float) positions;
} CacheFrames;

/* The extension picks the format. */
BaizeStatus cache_read_file(const char *path, CacheFrames *frames, BaizeError *error);

/* Reads from number 0 or 1 until a file is missing, and adds each to `inputs`. Only `pattern` is
 * expanded, and `folder`, which is "" or ends with a slash, goes before it. */
BaizeStatus cache_read_sequence(const char *folder, const char *pattern, TextList *inputs,
                                CacheFrames *frames, BaizeError *error);
