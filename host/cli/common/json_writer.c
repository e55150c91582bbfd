#include "cli/common/json_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/phrase.h"
#include "cli/common/status.h"

json_t *to_json_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    char *mended = strdup(text);
    if (!mended) {
        return NULL;
    }
    phrase_mend_utf8(mended);
    json_t *string = json_string(mended);
    free(mended);
    return string;
}

json_t *to_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *to_json_stretch(BaizeStretch stretch)
{
    return json_pack("{so so}", "mean", to_json_number(stretch.mean), "max",
                     to_json_number(stretch.max));
}

json_t *to_json_appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *to_json_warnings(const BaizeWorld *world)
{
    json_t *warnings = json_array();
    for (uint32_t i = 0; warnings && baize_world_warning(world, i); ++i) {
        warnings = to_json_appended(warnings, to_json_text(baize_world_warning(world, i)));
    }
    return warnings;
}

json_t *to_json_cloths(const BaizeScene *scene)
{
    json_t *cloths = json_array();
    for (uint32_t i = 0; cloths && i < baize_scene_cloth_count(scene); ++i) {
        json_t *cloth =
            json_pack("{so sI sI}", "name", to_json_text(baize_scene_cloth(scene, i)->name),
                      "first_vertex", (json_int_t)baize_scene_cloth_first_vertex(scene, i),
                      "vertex_count", (json_int_t)baize_scene_cloth_vertex_count(scene, i));
        cloths = to_json_appended(cloths, cloth);
    }
    return cloths;
}

json_t *to_json_object(const JsonField *fields, size_t count)
{
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < count; ++i) {
        /* This releases the value when it fails too. */
        whole &= json_object_set_new(object, fields[i].key, fields[i].value) == 0;
    }
    if (!whole) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static BaizeStatus print_value(FILE *stream, const json_t *value, size_t layout, BaizeError *error)
{
    char *text = value ? json_dumps(value, layout | JSON_REAL_PRECISION(9)) : NULL;
    if (!text) {
        return FAIL_MEMORY(error);
    }
    fprintf(stream, "%s\n", text);
    free(text);
    return BAIZE_OK;
}

static BaizeStatus print_fields(FILE *stream, const JsonField *fields, size_t count, size_t layout,
                                BaizeError *error)
{
    json_t *object = to_json_object(fields, count);
    BaizeStatus status = print_value(stream, object, layout, error);
    json_decref(object);
    return status;
}

BaizeStatus print_json(FILE *stream, const json_t *value, BaizeError *error)
{
    return print_value(stream, value, JSON_INDENT(2), error);
}

BaizeStatus print_json_object(FILE *stream, const JsonField *fields, size_t count,
                              BaizeError *error)
{
    return print_fields(stream, fields, count, JSON_INDENT(2), error);
}

BaizeStatus print_json_line(FILE *stream, const JsonField *fields, size_t count, BaizeError *error)
{
    return print_fields(stream, fields, count, 0, error);
}
