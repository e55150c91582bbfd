/* What the operating system says about this machine. */
#pragma once

#include "base/error.h"

/* Both respect a container's cgroup limits. */
uint32_t system_cores(void);
uint64_t system_memory_bytes(void);

/* A monotonic clock. */
double system_seconds(void);

static inline double system_ms(void)
{
    return 1e3 * system_seconds();
}

/* The peak resident set size of this process. */
uint64_t system_peak_memory_bytes(void);

/* Each returns a new string for the caller to free. */
char *system_processor_name(void);
/* baize's folder in the user's cache; NULL if the user has none. */
char *system_cache_folder(void);
