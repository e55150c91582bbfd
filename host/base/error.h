/* Filling a BaizeError, and passing failures up. */
#pragma once

#include "baize/base.h"
#include "base/printf_like.h"

/* `error` may be NULL. */
void error_set(BaizeError *error, BaizeStatus status, const char *key, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Each fills the error and evaluates to its status. They are macros so that the static analyser
 * sees which status that is. */
#define FAIL(error, status, ...) (error_set(error, status, "", __VA_ARGS__), (status))
#define FAIL_KEY(error, key, ...)                                                                  \
    (error_set(error, BAIZE_INVALID_ARGUMENT, key, __VA_ARGS__), BAIZE_INVALID_ARGUMENT)
#define FAIL_MEMORY(error) FAIL(error, BAIZE_OUT_OF_MEMORY, "the host is out of memory")

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        BaizeStatus try_status = (call);                                                           \
        if (try_status != BAIZE_OK) {                                                              \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

/* Copies a caller's `...Def` over `def`, which holds the defaults, so that a struct from an older
 * release gets defaults for the fields it lacks. `given` may be NULL. */
BaizeStatus def_adopt(void *def, const void *given, const char *type_name, BaizeError *error);

/* Copies as much of `result` as fits the caller's struct, going by its `size` field. */
BaizeStatus result_deliver(void *given, const void *result, const char *type_name,
                           BaizeError *error);
