/* Reads a map of a tree into a struct, as a table of its keys directs. Only form is checked here:
 * ranges belong to the scene builder, which the C API shares. */
#pragma once

#include "io/yaml/tree.h"

typedef BaizeStatus FieldReader(const Node *node, void *value, BaizeError *error);

/* A table ends with a row whose key is NULL. */
typedef struct Field {
    const char *key;
    FieldReader *read;          /* For a value. */
    size_t offset;              /* Where in the struct that value goes. */
    const struct Field *fields; /* For a map, whose values go into the same struct. */
    bool required;
} Field;

/* Rows of a table. */
#define VALUE(name, reader, Type, member)                                                          \
    {                                                                                              \
        .key = (name), .read = (reader), .offset = offsetof(Type, member)                          \
    }
#define REQUIRED(name, reader, Type, member)                                                       \
    {                                                                                              \
        .key = (name), .read = (reader), .offset = offsetof(Type, member), .required = true        \
    }

BaizeStatus fields_read(const Node *map, const Field *fields, void *target, BaizeError *error);

/* The entry for `key`; NULL if it is absent or null. */
const Node *fields_find(const Node *map, const char *key);

/* Finds which of `keys` the map has; none or several is an error. */
BaizeStatus fields_choose(const Node *map, const char *const *keys, size_t count, size_t *chosen,
                          BaizeError *error);

/* Reports "PATH must be EXPECTED, but is ...". */
BaizeStatus field_mismatch(const Node *node, const char *expected, BaizeError *error);

/* Reads one of two words, in any case. */
BaizeStatus field_either(const Node *node, const char *first, const char *second, bool *is_second,
                         BaizeError *error);

/* Reads a list of exactly `count` items into an array. */
BaizeStatus field_array(const Node *node, size_t count, const char *expected, FieldReader *read,
                        void *items, size_t item_size, BaizeError *error);

/* One number stands for both. */
BaizeStatus field_one_or_pair(const Node *node, const char *expected, double pair[2],
                              BaizeError *error);

FieldReader field_number;  /* double, finite */
FieldReader field_pair;    /* double[2] */
FieldReader field_vector;  /* double[3] */
FieldReader field_color;   /* double[3] */
FieldReader field_count;   /* uint32_t */
FieldReader field_integer; /* uint64_t */
FieldReader field_flag;    /* bool */
FieldReader field_text;    /* const char *, into the tree; null leaves it */
FieldReader field_list;    /* const Node *: the first item, or NULL */
FieldReader field_later;   /* nothing: the caller finds the entry and reads it */
