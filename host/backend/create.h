/* Selecting and creating a back end. In both calls, `given` is the caller's and may be NULL, and a
 * NULL workload stands for one that gains from a GPU and fits any. */
#pragma once

#include "backend/backend.h"
#include "backend/choice.h"

/* Chooses up to `most_devices` devices, and creates nothing that lasts. */
BaizeStatus backend_choose(const BaizeWorldDef *given, const Workload *workload,
                           uint32_t most_devices, BaizeBackendChoice *choice, BaizeError *error);

/* `choice` receives what was chosen, unless it is NULL. On failure, *backend is NULL. */
BaizeStatus backend_create(const BaizeWorldDef *given, const Workload *workload, Backend **backend,
                           BaizeBackendChoice *choice, BaizeError *error);
