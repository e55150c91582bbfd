#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *baize_version(void)
{
    return BAIZE_VERSION;
}

void error_set(BaizeError *error, BaizeStatus status, const char *key, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    /* Built aside, because the arguments may be the error's own key and message. */
    BaizeError fresh = {.status = status};
    (void)snprintf(fresh.key, sizeof fresh.key, "%s", key);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

BaizeStatus def_adopt(void *def, const void *given, const char *type_name, BaizeError *error)
{
    if (given == NULL) {
        return BAIZE_OK;
    }
    uint32_t own_size = 0;
    uint32_t given_size = 0;
    memcpy(&own_size, def, sizeof own_size);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > own_size) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s.size is %u, and this library knows up to %u; start the struct from its "
                    "INIT macro, with headers no newer than the library",
                    type_name, given_size, own_size);
    }
    memcpy(def, given, given_size);
    memcpy(def, &own_size, sizeof own_size);
    return BAIZE_OK;
}
