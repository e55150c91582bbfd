/* The `opencl` back end. A kernel's arguments are its Work, its scratch and its buffers. */
#pragma once

#include "backend/backend.h"

/* `device` is a number in the device list, and replaces def->device.
 * Sets *backend as soon as there is something for backend_destroy to free. */
BaizeStatus opencl_backend_create(const BaizeWorldDef *def, uint32_t device, Backend **backend,
                                  BaizeError *error);
