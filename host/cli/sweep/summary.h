/* A sweep's summary.csv: a row for each run, from its report. */
#pragma once

#include "cli/sweep/folder.h"
#include "cli/sweep/plan.h"

/* It is written as "part", and then renamed to "csv". */
FolderPath summary_path(const char *out, const char *extension);

/* Takes away an earlier sweep's, which the runs to come may outdate. */
void summary_remove(const char *out);

/* Counts in *failed the runs that did not finish. */
BaizeStatus summary_write(const Plan *plan, const char *out, uint32_t *failed, BaizeError *error);
