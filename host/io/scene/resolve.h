#pragma once

#include "io/yaml/tree.h"

/* The YAML of the scene at `path`, with the files that it names as absolute paths. */
BaizeStatus scene_resolve(const Node *root, const char *path, char **text, BaizeError *error);
