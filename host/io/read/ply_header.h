/* The header of a PLY file: the elements that follow it, and the properties of each. */
#pragma once

#include "base/array.h"
#include "io/read/ply_stream.h"

typedef struct PlyProperty {
    const char *name;
    PlyType type; /* of the value, or of a list's items */
    bool is_list;
    PlyType length_type;
} PlyProperty;

typedef struct PlyElement {
    const char *name;
    uint64_t count;
    size_t first_property;
    size_t property_count;
} PlyElement;

/* Names point into the file's contents. The caller frees both arrays, also after a failure. */
typedef struct PlyHeader {
    ARRAY(PlyElement) elements;
    ARRAY(PlyProperty) properties;
} PlyHeader;

/* Leaves the stream at the start of the body, and in its format. */
BaizeStatus ply_read_header(PlyStream *stream, PlyHeader *header);
