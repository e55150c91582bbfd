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

/* *device is owned by the list. */
BaizeStatus device_by_number(const BaizeDeviceList *list, uint32_t number, const Device **device,
                             BaizeError *error);
