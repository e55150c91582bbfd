#include "cli/common/output/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/output/format.h"
#include "cli/common/output/out_file.h"
#include "cli/common/status.h"

json_t *to_json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    char *mended = text && !string ? strdup(text) : NULL;
    if (mended) {
        utf8_sanitize(mended);
        string = json_string(mended);
        free(mended);
    }
    return string;
}

json_t *to_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *to_json_point(const double point[3])
{
    return json_pack("[o o o]", to_json_number(point[0]), to_json_number(point[1]),
                     to_json_number(point[2]));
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

BaizeStatus print_json(FILE *stream, json_t *value, int indent, BaizeError *error)
{
    int code = json_dumpf(value, stream, JSON_INDENT(indent) | JSON_REAL_PRECISION(9));
    json_decref(value);
    /* A write error is reported when the stream is flushed. */
    if (code != 0 && !ferror(stream)) {
        return FAIL_MEMORY(error);
    }
    fputc('\n', stream);
    return BAIZE_OK;
}

BaizeStatus write_json(const char *path, json_t *value, BaizeError *error)
{
    OutFile file;
    BaizeStatus status = value ? out_file_open(&file, path, error) : FAIL_MEMORY(error);
    if (status != BAIZE_OK) {
        json_decref(value);
        return status;
    }
    status = print_json(file.stream, value, 2, error);
    return status_first(status, out_file_close(&file, error_unless_failed(status, error)));
}
