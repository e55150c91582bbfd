/* What the report and the benchmark's JSON have in common. The builders return new references, or
 * NULL when out of memory, which print_json_object reports. */
#ifndef BAIZE_CLI_JSON_WRITER_H
#define BAIZE_CLI_JSON_WRITER_H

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

typedef struct JsonField {
    const char *key;
    json_t *value;
} JsonField;

/* Prints an object with the fields in order, and releases their values. */
BaizeStatus print_json_object(FILE *stream, const JsonField *fields, size_t count,
                              BaizeError *error);

#endif
