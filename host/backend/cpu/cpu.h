/* The `cpu` and `reference` back ends: the kernels compiled as C, run by a pool of threads. */
#pragma once

#include "backend/backend.h"

/* Sets *backend as soon as there is something for backend_destroy to free. */
BaizeStatus cpu_backend_create(const BaizeWorldDef *def, Backend **backend, BaizeError *error);
