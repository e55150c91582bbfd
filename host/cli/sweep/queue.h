/* Works through a process's share of a sweep's runs. */
#pragma once

#include "cli/sweep/slots.h"

/* Takes every `size`th run, from the rank's own number, and says on standard error how each ends. A
 * run that fails is no failure of this. After a signal or a failure, it starts no more. */
BaizeStatus queue_work(const JobSettings *settings, const BaizeWorldDef *def, const Ranks *ranks,
                       uint32_t jobs, BaizeError *error);
