/* Output paths, in which %d and %0Nd stand for the frame and {cloth} for a cloth's name. Nothing
 * else is special, and a path is never a format string. */
#pragma once

#include "base/file.h"

#define CLOTH_FIELD "{cloth}"

typedef struct PathText {
    char text[4096];
} PathText;

typedef struct PatternUse {
    bool frame;
    bool cloth;
} PatternUse;

PatternUse path_pattern_use(const char *pattern);
/* Where its first frame number is; its length if it has none. */
size_t path_pattern_frame_offset(const char *pattern);

/* Fails only if the path is too long. */
BaizeStatus path_pattern_expand(const char *pattern, uint32_t frame, const char *cloth,
                                PathText *path, BaizeError *error);

/* A name that cannot leave its folder, hide, or break a line of a text file: whatever is not a
 * letter, a digit, '-', an inner '.' or beyond ASCII becomes '_'. The caller frees it. NULL when
 * out of memory. */
char *path_safe_name(const char *name);
