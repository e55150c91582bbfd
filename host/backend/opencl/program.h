/* Compiling an OpenCL program, with a disk cache of binaries. */
#pragma once

#include "backend/opencl/devices.h"

typedef struct ProgramRequest {
    cl_context context;
    const Device *device;
    const char *source;
    const char *options;
    const char *cache_folder; /* NULL: no cache */
} ProgramRequest;

/* The cache only saves time: an entry that is missing, damaged or unwritable is no error. */
BaizeStatus program_build(const ProgramRequest *request, cl_program *program, BaizeError *error);
