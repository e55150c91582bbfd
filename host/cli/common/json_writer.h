/* What the commands' JSON has in common. The builders return new references, or
 * NULL when out of memory, which print_json_object reports. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "baize/world.h"

/* Takes any bytes, where json_string refuses what is not UTF-8. NULL gives null. */
json_t *to_json_text(const char *text);
/* JSON has no NaN or infinity, so those give null. */
json_t *to_json_number(double number);
/* {"mean": ..., "max": ...} */
json_t *to_json_stretch(BaizeStretch stretch);
/* The world's warnings, as an array of strings. */
json_t *to_json_warnings(const BaizeWorld *world);
/* Each cloth's name and range of vertices, as an array of objects. */
json_t *to_json_cloths(const BaizeScene *scene);
/* Takes both references. */
json_t *to_json_appended(json_t *array, json_t *item);

BaizeStatus print_json(FILE *stream, const json_t *value, BaizeError *error);

typedef struct JsonField {
    const char *key;
    json_t *value;
} JsonField;

/* Each takes the fields in order, and the references to their values. */
json_t *to_json_object(const JsonField *fields, size_t count);
BaizeStatus print_json_object(FILE *stream, const JsonField *fields, size_t count,
                              BaizeError *error);
BaizeStatus print_json_line(FILE *stream, const JsonField *fields, size_t count, BaizeError *error);
