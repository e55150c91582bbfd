#include "backend/opencl/calls.h"

static const char *code_name(cl_int code)
{
#define NAMED(name)                                                                                \
    case name:                                                                                     \
        return #name
    switch (code) {
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_BUFFER_SIZE);
    default:
        return "error";
    }
}

BaizeStatus cl_check(cl_int code, const char *call, BaizeError *error)
{
    if (code == CL_SUCCESS) {
        return BAIZE_OK;
    }
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
        code == CL_INVALID_BUFFER_SIZE) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the OpenCL device is out of memory (%s: %s); use fewer particles, or the cpu "
                    "back end",
                    call, code_name(code));
    }
    return FAIL(error, BAIZE_DEVICE_FAILED, "the OpenCL driver failed in %s: %s (%d)", call,
                code_name(code), code);
}
