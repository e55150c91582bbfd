/* Back ends, and the OpenCL devices of this machine. */
#ifndef BAIZE_DEVICE_H
#define BAIZE_DEVICE_H

#include "baize/base.h"

BAIZE_BEGIN_C

typedef enum BaizeBackend {
    BAIZE_BACKEND_AUTO = 0,      /* the best GPU or else CPU; see baize_backend_choose */
    BAIZE_BACKEND_OPENCL = 1,    /* float */
    BAIZE_BACKEND_CPU = 2,       /* float, with the same bits as OpenCL; threads and SIMD */
    BAIZE_BACKEND_REFERENCE = 3, /* the same kernels in scalar double */
} BaizeBackend;

/* "auto", "opencl", "cpu" or "reference"; NULL for any other value. */
BAIZE_API const char *baize_backend_name(BaizeBackend backend);

/* How kernels are laid out on an OpenCL device. It changes speed, never results. */
typedef enum BaizeKernelShape {
    BAIZE_KERNEL_SHAPE_AUTO = 0, /* by the device's type */
    BAIZE_KERNEL_SHAPE_CPU = 1,  /* one work-item per tile, with SIMD lanes */
    BAIZE_KERNEL_SHAPE_GPU = 2,  /* a work-group per tile: one lane, local memory, barriers */
} BaizeKernelShape;

typedef struct BaizeDeviceInfo {
    const char *name;
    const char *platform;
    const char *driver;
    bool is_gpu;
    uint32_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_memory_bytes;
    uint64_t max_argument_bytes; /* of all of a kernel's arguments */
    uint64_t max_group_items;
    uint32_t opencl_version; /* the lower of the API's and OpenCL C's: 120 for 1.2 */
    uint32_t vendor_id;      /* the PCI one, if the vendor has one */
    bool is_integrated;      /* a GPU that shares the host's memory */
    bool is_available;
    bool has_compiler;
} BaizeDeviceInfo;

typedef struct BaizeDeviceList BaizeDeviceList;

/* Lists the OpenCL devices. With none it fails with BAIZE_NO_DEVICE and says what to install. */
BAIZE_API BaizeStatus baize_device_list_create(BaizeDeviceList **list, BaizeError *error);
/* NULL past the last. The index is the number that selects the device. */
BAIZE_API const BaizeDeviceInfo *baize_device_list_get(const BaizeDeviceList *list, uint32_t index);
BAIZE_API void baize_device_list_destroy(BaizeDeviceList *list);

/* The SIMD sets that the CPU back end can use here, fastest first: "avx512", "avx2", "portable".
 * NULL past the last. */
BAIZE_API const char *baize_cpu_simd(uint32_t index);
/* The number of cores this process may use. */
BAIZE_API uint32_t baize_cpu_cores(void);

BAIZE_END_C

#endif
