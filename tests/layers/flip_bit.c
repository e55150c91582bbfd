/* An OpenCL loader layer that plants a fault: after one launch of one kernel, it flips the lowest
 * bit of one word of a buffer. Load it with OPENCL_LAYERS, and say where with
 *
 *     FLIP_BIT="KERNEL FRAME SUBSTEP BUFFER WORD TIMES"
 *
 * FRAME is the one being made, from 1. TIMES is how often the fault comes when that substep is run
 * again. The BUFFER "lost" loses the device instead: that launch and all after it fail.
 * A kernel's first argument is its Work, and the others are named as their buffers. */
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/buffers.h"

static struct _cl_icd_dispatch layer;
static const struct _cl_icd_dispatch *driver;

static struct {
    const char *kernel;
    long frame;
    long substep;
    const char *buffer;
    long word;
    long times;
} fault;

/* A buffer is the same for every kernel that has it, and Work is set just before each launch. */
static cl_mem buffer;
static Work work;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    char name[64] = "";
    driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    if (value != NULL && strcmp(name, fault.buffer) == 0) {
        memcpy(&buffer, value, size);
    } else if (value != NULL && index == 0) {
        memcpy(&work, value, sizeof work);
    }
    return driver->clSetKernelArg(kernel, index, size, value);
}

/* A driver keeps the names of arguments only if it is asked to. */
static cl_int build(cl_program program, cl_uint device_count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *context)
{
    char more[512];
    snprintf(more, sizeof more, "%s -cl-kernel-arg-info", options != NULL ? options : "");
    return driver->clBuildProgram(program, device_count, devices, more, notify, context);
}

static cl_int flip(cl_command_queue queue)
{
    cl_uint word = 0;
    size_t offset = (size_t)fault.word * sizeof word;
    cl_int code = driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, sizeof word, &word, 0,
                                              NULL, NULL);
    word ^= 1;
    return code != CL_SUCCESS ? code
                              : driver->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset,
                                                             sizeof word, &word, 0, NULL, NULL);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *all_items, const size_t *items,
                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    char name[64] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    bool due = strcmp(name, fault.kernel) == 0 && work.frame + 1 == fault.frame &&
               work.substep == fault.substep;
    static bool is_lost;
    is_lost = is_lost || (due && strcmp(fault.buffer, "lost") == 0);
    if (is_lost) {
        return CL_OUT_OF_RESOURCES;
    }
    cl_int code = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, all_items,
                                                 items, wait_count, waits, event);
    return code == CL_SUCCESS && due && fault.times-- > 0 ? flip(queue) : code;
}

static const char *next_word(char **rest)
{
    const char *word = strsep(rest, " ");
    if (word == NULL) {
        fputs("FLIP_BIT needs six words\n", stderr);
        abort();
    }
    return word;
}

static void read_fault(void)
{
    static char text[256];
    const char *given = getenv("FLIP_BIT");
    snprintf(text, sizeof text, "%s", given != NULL ? given : "");
    char *rest = text;
    fault.kernel = next_word(&rest);
    fault.frame = strtol(next_word(&rest), NULL, 10);
    fault.substep = strtol(next_word(&rest), NULL, 10);
    fault.buffer = next_word(&rest);
    fault.word = strtol(next_word(&rest), NULL, 10);
    fault.times = strtol(next_word(&rest), NULL, 10);
}

#pragma GCC visibility push(default)

cl_int clInitLayer(cl_uint num_entries, const struct _cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const struct _cl_icd_dispatch **layer_dispatch_ret)
{
    read_fault();
    driver = target_dispatch;
    layer.clBuildProgram = build;
    layer.clSetKernelArg = set_argument;
    layer.clEnqueueNDRangeKernel = launch;
    cl_uint known = sizeof layer / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

#pragma GCC visibility pop
