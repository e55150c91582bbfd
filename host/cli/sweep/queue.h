/* Runs one rank's part of a sweep. */
#pragma once

#include "cli/sweep/slots.h"

/* Takes runs rank, rank + size, ..., and reports on standard error how each ends. A failed run does
 * not fail this call. After a signal or an error, no more runs start. */
BaizeStatus queue_work(const JobSettings *settings, const BaizeWorldDef *def, const Ranks *ranks,
                       uint32_t jobs, BaizeError *error);
