#include "backend/opencl/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

#define MAX_PLATFORMS 32
#define MAX_DEVICES 64 /* on each */
#define NAME_BYTES 1024

struct BaizeDeviceList {
    ARRAY(Device) devices;
    TextList names;
};

static BaizeStatus keep_name(BaizeDeviceList *list, const char *name, const char **kept,
                             BaizeError *error)
{
    TRY(text_list_add(&list->names, error, "%s", name + strspn(name, " ")));
    *kept = list->names.items[list->names.count - 1];
    return BAIZE_OK;
}

#define QUERY(parameter, value)                                                                    \
    CL_TRY(clGetDeviceInfo, (id, parameter, sizeof(value), &(value), NULL), error)

static BaizeStatus add_device(BaizeDeviceList *list, cl_platform_id platform, cl_device_id id,
                              BaizeError *error)
{
    Device device = {.platform = platform, .id = id};
    char name[NAME_BYTES] = "";
    QUERY(CL_DEVICE_NAME, name);
    TRY(keep_name(list, name, &device.info.name, error));
    QUERY(CL_DRIVER_VERSION, name);
    TRY(keep_name(list, name, &device.info.driver, error));
    CL_TRY(clGetPlatformInfo, (platform, CL_PLATFORM_NAME, sizeof name, name, NULL), error);
    TRY(keep_name(list, name, &device.info.platform, error));
    cl_device_type type = 0;
    size_t item_sizes[16] = {0};
    QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, device.info.compute_units);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, device.info.memory_bytes);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.info.max_buffer_bytes);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, device.info.local_memory_bytes);
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, device.vector_width);
    QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes);
    device.max_items = item_sizes[0];
    device.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    device.info.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !device.is_cpu;
    return ARRAY_PUSH(list->devices, device, error);
}

/* A platform whose driver is broken or has no hardware must not hide the others. */
static BaizeStatus find_devices(BaizeDeviceList *list, BaizeError *error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
        platform_count = 0;
    }
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; ++p) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) !=
            CL_SUCCESS) {
            continue;
        }
        for (cl_uint d = 0; d < count && d < MAX_DEVICES; ++d) {
            if (add_device(list, platforms[p], ids[d], NULL) == BAIZE_OUT_OF_MEMORY) {
                return FAIL_MEMORY(error);
            }
        }
    }
    if (list->devices.count > 0) {
        return BAIZE_OK;
    }
    return FAIL(error, BAIZE_NO_DEVICE,
                "no OpenCL %s was found. Install your GPU's OpenCL driver, or PoCL "
                "(pocl-opencl-icd), or use the cpu back end. A container with an NVIDIA GPU may "
                "only lack /etc/OpenCL/vendors/nvidia.icd, one line: libnvidia-opencl.so.1",
                platform_count == 0 ? "platform" : "device");
}

BaizeStatus baize_device_list_create(BaizeDeviceList **list, BaizeError *error)
{
    *list = calloc(1, sizeof **list);
    if (*list == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = find_devices(*list, error);
    if (status != BAIZE_OK) {
        baize_device_list_destroy(*list);
        *list = NULL;
    }
    return status;
}

const BaizeDeviceInfo *baize_device_list_get(const BaizeDeviceList *list, uint32_t index)
{
    return list != NULL && index < list->devices.count ? &list->devices.items[index].info : NULL;
}

void baize_device_list_destroy(BaizeDeviceList *list)
{
    if (list != NULL) {
        free(list->devices.items);
        text_list_free(&list->names);
        free(list);
    }
}

static bool matches(const Device *device, size_t index, const char *wanted)
{
    if (wanted == NULL) {
        return device->info.is_gpu;
    }
    if (wanted[0] != '\0' && wanted[strspn(wanted, "0123456789")] == '\0' && strlen(wanted) < 3) {
        return strtoul(wanted, NULL, 10) == index;
    }
    /* PoCL reports only its long name. */
    const char *part = strcasecmp(wanted, "pocl") == 0 ? "Portable Computing Language" : wanted;
    return strcasestr(device->info.name, part) != NULL ||
           strcasestr(device->info.platform, part) != NULL;
}

BaizeStatus device_select(const BaizeDeviceList *list, const char *wanted, const Device **device,
                          BaizeError *error)
{
    char names[1024] = "";
    for (size_t i = 0; i < list->devices.count; ++i) {
        *device = &list->devices.items[i];
        if (matches(*device, i, wanted)) {
            return BAIZE_OK;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%zu: %s", i > 0 ? "; " : "", i,
                 (*device)->info.name);
    }
    *device = &list->devices.items[0];
    return wanted == NULL
               ? BAIZE_OK
               : FAIL(error, BAIZE_NO_DEVICE, "there is no OpenCL device '%s'; this machine has %s",
                      wanted, names);
}

bool opencl_has_gpu(void)
{
    BaizeDeviceList *list = NULL;
    const Device *device = NULL;
    bool found = baize_device_list_create(&list, NULL) == BAIZE_OK &&
                 device_select(list, NULL, &device, NULL) == BAIZE_OK && device->info.is_gpu;
    baize_device_list_destroy(list);
    return found;
}
