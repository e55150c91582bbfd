/* Sets of vertices, as pins and mesh groups hold them. */
#pragma once

#include "base/array.h"

/* Ascending, without repeats. */
typedef ARRAY(uint32_t) VertexSet;

/* For qsort, of two uint32_t. */
int vertex_compare(const void *a, const void *b);

/* Adds vertices given in any order. On failure the set is as it was. */
BaizeStatus vertex_set_add(VertexSet *set, const uint32_t *vertices, size_t count,
                           BaizeError *error);
