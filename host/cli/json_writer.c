#include "json_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "phrase.h"
#include "status.h"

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

json_t *to_json_warnings(const BaizeWorld *world)
{
    json_t *warnings = json_array();
    for (uint32_t i = 0; baize_world_warning(world, i); ++i) {
        if (json_array_append_new(warnings, to_json_text(baize_world_warning(world, i))) != 0) {
            json_decref(warnings);
            return NULL;
        }
    }
    return warnings;
}

BaizeStatus print_json_object(FILE *stream, const JsonField *fields, size_t count,
                              BaizeError *error)
{
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < count; ++i) {
        /* This releases the value when it fails too. */
        whole &= json_object_set_new(object, fields[i].key, fields[i].value) == 0;
    }
    char *text = whole ? json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    json_decref(object);
    if (!text) {
        return FAIL_MEMORY(error);
    }
    fprintf(stream, "%s\n", text);
    free(text);
    return BAIZE_OK;
}
