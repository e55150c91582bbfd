/* The JSON report of `baize shots`. docs/command-line.md lists its fields. */
#pragma once

#include "cli/shots/copies.h"

typedef struct ShotsReport {
    const char *path;
    const BaizeWorld *world; /* of copy 0 */
    const char *backend_reason;
    const Copies *copies;
    const Outcomes *outcomes;
    double seconds;
    char warnings[2][192]; /* the command's own, which follow the world's */
    size_t warning_count;
} ShotsReport;

/* `failure` is the message that the command failed with, or NULL. */
BaizeStatus shots_report_write(const ShotsReport *report, const char *outcome, const char *failure,
                               BaizeError *error);
