/* Failures and warnings on their way to standard error, and the exit status that follows. */
#pragma once

#include "baize/base.h"

enum {
    STATUS_SUCCESS = 0,
    STATUS_DIFFERENT = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_RUN_FAILED = 3,
    STATUS_SIGNAL_BASE = 128,
};

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `error` may be NULL. */
void status_set(BaizeError *error, BaizeStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Each fills the error and evaluates to its status, which a macro lets the static analyser see. */
#define FAIL(error, status, ...) (status_set(error, status, __VA_ARGS__), (status))
#define FAIL_USAGE(error, ...) FAIL(error, BAIZE_INVALID_ARGUMENT, __VA_ARGS__)
#define FAIL_MEMORY(error) FAIL(error, BAIZE_OUT_OF_MEMORY, "the host is out of memory")

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        BaizeStatus try_status = (call);                                                           \
        if (try_status != BAIZE_OK) {                                                              \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

/* For clean-up, which goes on after a failure: the first fault is the cause, so it alone is kept.
 * Pass error_unless_failed(status, error) to each step, and fold its result with status_first. */
BaizeError *error_unless_failed(BaizeStatus status, BaizeError *error);
BaizeStatus status_first(BaizeStatus earlier, BaizeStatus later);

void status_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends a command: prints the error if there is one, and returns the exit status. */
int status_conclude(BaizeStatus status, const BaizeError *error);
