/* Saving a picture. */
#pragma once

#include "gl/target.h"

/* Writes the target's finished picture, and makes the folders above it. */
BaizeStatus png_file_write(const char *path, const Target *target, BaizeError *error);

/* Whether a file starts as those do. An empty one counts, since a kill may leave one. */
bool png_file_is_own(const char *path);
