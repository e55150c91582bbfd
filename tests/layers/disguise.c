/* An OpenCL loader layer (OPENCL_LAYERS=this.so) that passes a platform's devices off as discrete
 * GPUs. DISGUISE has a list of faults for each, in order, as in "integrated;old;;inexact":
 *
 *   integrated   it shares the host's memory
 *   old          it has OpenCL C 1.1
 *   cramped      it allows 256 bytes of kernel arguments
 *   busy         it refuses to make a context
 *   inexact      every word that the host reads from it has a wrong bit
 *
 * It says on standard error when the drivers are loaded, and when a context is made. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 16

static const cl_icd_dispatch *driver;

static cl_uint number_of(cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_id all[MAX_DEVICES] = {0};
    driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, all, NULL);
    cl_uint number = 0;
    while (number < MAX_DEVICES && all[number] != device) {
        ++number;
    }
    return number;
}

static bool has_fault(cl_device_id device, const char *fault)
{
    const char *list = getenv("DISGUISE");
    for (cl_uint skipped = number_of(device); list && skipped > 0; --skipped) {
        list = strchr(list, ';');
        list = list ? list + 1 : NULL;
    }
    const char *found = list ? strstr(list, fault) : NULL;
    return found && found < list + strcspn(list, ";");
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size)
{
    cl_int code = driver->clGetDeviceInfo(device, name, capacity, value, size);
    if (code != CL_SUCCESS || !value) {
        return code;
    }
    if (name == CL_DEVICE_TYPE) {
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    } else if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *(cl_bool *)value = has_fault(device, "integrated");
    } else if (name == CL_DEVICE_OPENCL_C_VERSION && has_fault(device, "old")) {
        snprintf(value, capacity, "OpenCL C 1.1 ");
    } else if (name == CL_DEVICE_MAX_PARAMETER_SIZE && has_fault(device, "cramped")) {
        *(size_t *)value = 256;
    }
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *code)
{
    fprintf(stderr, "disguise: a context on %u\n", number_of(devices[0]));
    if (!has_fault(devices[0], "busy")) {
        return driver->clCreateContext(properties, count, devices, notify, data, code);
    }
    if (code) {
        *code = CL_DEVICE_NOT_AVAILABLE;
    }
    return NULL;
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                 size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                 cl_event *event, cl_int *code)
{
    cl_uint *words = driver->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits,
                                                wait_list, event, code);
    cl_device_id device = NULL;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (words && blocks && flags == CL_MAP_READ && has_fault(device, "inexact")) {
        for (size_t i = 0; i < bytes / sizeof *words; ++i) {
            words[i] ^= 1;
        }
    }
    return words;
}

__attribute__((visibility("default"))) cl_int
clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
            const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch own = {.clGetDeviceInfo = get_device_info,
                                        .clCreateContext = create_context,
                                        .clEnqueueMapBuffer = map};
    fputs("disguise: the drivers are loaded\n", stderr);
    driver = target_dispatch;
    *layer_dispatch_ret = &own;
    *num_entries_ret =
        num_entries < sizeof own / sizeof(void *) ? num_entries : sizeof own / sizeof(void *);
    return CL_SUCCESS;
}
