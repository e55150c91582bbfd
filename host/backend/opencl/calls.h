/* Checking OpenCL calls. */
#pragma once

#include "backend/opencl/loader.h"
#include "base/error.h"

/* Turns what the call named `call` returned into a status. */
BaizeStatus cl_check(cl_int code, const char *call, BaizeError *error);

/* For the calls that return their code: CL_TRY(clFinish, (queue), error). */
#define CL_TRY(function, arguments, error)                                                         \
    TRY(cl_check(opencl.function arguments, #function, error))
