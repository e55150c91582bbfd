/* The `opencl` back end. A kernel takes the launch's Work, its scratch, and its program's buffers.
 */
#pragma once

#include "backend/backend.h"

/* Sets *backend as soon as there is something for backend_destroy to free. */
BaizeStatus opencl_backend_create(const BaizeWorldDef *def, Backend **backend, BaizeError *error);
