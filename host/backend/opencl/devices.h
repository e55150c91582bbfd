/* Finding OpenCL devices. */
#pragma once

#include "backend/opencl/calls.h"
#include "baize/device.h"

typedef struct Device {
    BaizeDeviceInfo info;
    cl_platform_id platform;
    cl_device_id id;
    bool is_cpu;
    uint32_t vector_width; /* floats */
    size_t max_items;      /* in a work-group's first dimension */
} Device;

/* Selects a device as BaizeWorldDef.device describes. *device is owned by the list. */
BaizeStatus device_select(const BaizeDeviceList *list, const char *wanted, const Device **device,
                          BaizeError *error);
/* False also if there is no OpenCL platform. */
bool opencl_has_gpu(void);
