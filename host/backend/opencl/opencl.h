/* The `opencl` back end. A kernel's arguments are its Work, its scratch and its buffers. */
#pragma once

#include "backend/backend.h"

/* Sets *backend as soon as there is something for backend_destroy to free. */
BaizeStatus opencl_backend_create(const BaizeWorldDef *def, Backend **backend, BaizeError *error);
