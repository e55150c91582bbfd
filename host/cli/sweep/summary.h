/* A sweep's summary.csv: a row for each run, from its report. */
#ifndef BAIZE_CLI_SWEEP_SUMMARY_H
#define BAIZE_CLI_SWEEP_SUMMARY_H

#include "plan.h"

/* Takes away an earlier sweep's, which the runs to come may outdate. */
void summary_remove(const char *out);

/* Counts in *failed the runs that did not finish. */
BaizeStatus summary_write(const Plan *plan, const char *out, uint32_t *failed, BaizeError *error);

#endif
