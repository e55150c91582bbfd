#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/c_locale.h"

const char *baize_version(void)
{
    return BAIZE_VERSION;
}

void error_set(BaizeError *error, BaizeStatus status, const char *key, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    /* Built in a copy, because the arguments may point into *error. */
    BaizeError fresh = {.status = status};
    (void)snprintf(fresh.key, sizeof fresh.key, "%s", key);
    va_list arguments;
    va_start(arguments, format);
    c_locale_print_list(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

static uint32_t size_field(const void *object)
{
    uint32_t size = 0;
    memcpy(&size, object, sizeof size);
    return size;
}

/* Copies the fields after `size` that both the library's struct and the caller's have. */
static BaizeStatus copy_fields(void *to, const void *from, uint32_t own_size, uint32_t given_size,
                               const char *type_name, BaizeError *error)
{
    if (given_size < sizeof given_size || given_size > own_size) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s.size is %u, and this library knows up to %u; start the struct from its "
                    "INIT macro, with headers no newer than the library",
                    type_name, given_size, own_size);
    }
    size_t skipped = sizeof given_size;
    memcpy((char *)to + skipped, (const char *)from + skipped, given_size - skipped);
    return BAIZE_OK;
}

BaizeStatus def_adopt(void *def, const void *given, const char *type_name, BaizeError *error)
{
    if (given == NULL) {
        return BAIZE_OK;
    }
    return copy_fields(def, given, size_field(def), size_field(given), type_name, error);
}

BaizeStatus result_deliver(void *given, const void *result, const char *type_name,
                           BaizeError *error)
{
    return copy_fields(given, result, size_field(result), size_field(given), type_name, error);
}
