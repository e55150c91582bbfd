#include "backend/opencl/devices.h"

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

/* "OpenCL 1.2 ..." and "OpenCL C 1.2 ..." give 120. Only OpenCL 1.0 lacks one of the queries. */
static uint32_t version_of(cl_device_id id, cl_device_info parameter)
{
    char text[NAME_BYTES] = "";
    if (opencl.clGetDeviceInfo(id, parameter, sizeof text - 1, text, NULL) != CL_SUCCESS) {
        return 100;
    }
    char *end = NULL;
    unsigned long major = strtoul(text + strcspn(text, "0123456789"), &end, 10);
    return (uint32_t)(100 * major + 10 * (*end == '.' ? strtoul(end + 1, NULL, 10) : 0));
}

static bool is_set(cl_device_id id, cl_device_info parameter)
{
    cl_bool value = CL_FALSE;
    return opencl.clGetDeviceInfo(id, parameter, sizeof value, &value, NULL) == CL_SUCCESS && value;
}

/* What decides whether a device can run the kernels, and how it ranks. */
static BaizeStatus add_abilities(Device *device, BaizeError *error)
{
    cl_device_id id = device->id;
    BaizeDeviceInfo *info = &device->info;
    size_t argument_bytes = 0;
    size_t group_items = 0;
    QUERY(CL_DEVICE_VENDOR_ID, info->vendor_id);
    QUERY(CL_DEVICE_MAX_PARAMETER_SIZE, argument_bytes);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, group_items);
    info->max_argument_bytes = argument_bytes;
    info->max_group_items = group_items < device->max_items ? group_items : device->max_items;
    uint32_t api = version_of(id, CL_DEVICE_VERSION);
    uint32_t language = version_of(id, CL_DEVICE_OPENCL_C_VERSION);
    info->is_available = is_set(id, CL_DEVICE_AVAILABLE);
    info->has_compiler = is_set(id, CL_DEVICE_COMPILER_AVAILABLE);
    info->opencl_version = info->has_compiler && language < api ? language : api;
    /* OpenCL 2.0 deprecates this query, and has no other that tells the two kinds of GPU apart. */
    info->is_integrated = info->is_gpu && is_set(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    return BAIZE_OK;
}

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
    TRY(add_abilities(&device, error));
    return ARRAY_PUSH(list->devices, device, error);
}

/* A platform whose driver is broken or has no hardware must not hide the others. */
static BaizeStatus find_devices(BaizeDeviceList *list, BaizeError *error)
{
    TRY(opencl_load(error));
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
        platform_count = 0;
    }
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; ++p) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (opencl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) !=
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

BaizeStatus device_by_number(const BaizeDeviceList *list, uint32_t number, const Device **device,
                             BaizeError *error)
{
    if (number >= list->devices.count) {
        return FAIL(error, BAIZE_NO_DEVICE, "OpenCL device %u is no longer listed", number);
    }
    *device = &list->devices.items[number];
    return BAIZE_OK;
}
