/* JSON output, through jansson. The builders return new references, or NULL when out of memory,
 * which print_json reports. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "baize/world.h"

/* Takes any bytes, where json_string refuses what is not UTF-8. NULL gives null. */
json_t *to_json_text(const char *text);
/* JSON has no NaN or infinity, so those give null. */
json_t *to_json_number(double number);
json_t *to_json_point(const double point[3]);
/* {"mean": ..., "max": ...} */
json_t *to_json_stretch(BaizeStretch stretch);
/* The world's warnings, as an array of strings. */
json_t *to_json_warnings(const BaizeWorld *world);
/* Each cloth's name and range of vertices, as an array of objects. */
json_t *to_json_cloths(const BaizeScene *scene);
/* Takes both references. */
json_t *to_json_appended(json_t *array, json_t *item);

typedef struct JsonField {
    const char *key;
    json_t *value;
} JsonField;

/* Steals the references to the values. */
json_t *to_json_object(const JsonField *fields, size_t count);

/* The fields that name the back end in every report. */
#define JSON_BACKEND_FIELDS(info, reason)                                                          \
    {"backend", to_json_text(baize_backend_name((info)->backend))},                                \
        {"backend_reason", to_json_text(*(reason) ? (reason) : NULL)},                             \
        {"device", to_json_text((info)->device)}, {"driver", to_json_text((info)->driver)},        \
        {"layout", to_json_text((info)->layout)},                                                  \
    {                                                                                              \
        "threads", json_integer((info)->threads)                                                   \
    }

/* Both steal the reference to `value`. An indent of 0 gives one line. */
BaizeStatus print_json(FILE *stream, json_t *value, int indent, BaizeError *error);
BaizeStatus write_json(const char *path, json_t *value, BaizeError *error);
