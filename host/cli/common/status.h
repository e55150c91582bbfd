/* Failures and warnings on their way to standard error, and the exit status that follows. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    STATUS_SUCCESS = 0,
    STATUS_DIFFERENT = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_RUN_FAILED = 3,
};

#define FAIL_USAGE(error, ...) FAIL(error, BAIZE_INVALID_ARGUMENT, __VA_ARGS__)

/* For clean-up steps that run after a failure, where only the first error should be kept: pass
 * error_unless_failed(status, error) to each, and combine the results with status_first. */
BaizeError *error_unless_failed(BaizeStatus status, BaizeError *error);
BaizeStatus status_first(BaizeStatus earlier, BaizeStatus later);

void status_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends a command: prints the error if there is one, and returns the exit status. */
int status_conclude(BaizeStatus status, const BaizeError *error);

/* A report's `outcome`: "finished", "interrupted", or "failed" if `failure` is not NULL. */
const char *status_outcome(const char *failure);
