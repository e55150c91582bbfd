/* The kernels as compiled for each instruction set; see cmake/kernels.cmake. */
#pragma once

#include "backend/kernels.h"

typedef void NativeKernel(void *const *buffers, Work work, void *scratch);

typedef struct Build {
    const char *name;
    NativeKernel *kernels[KERNEL_COUNT];
} Build;

/* The float builds that this processor runs, fastest first; NULL past the last. */
const Build *float_build(uint32_t index);
const Build *reference_build(void);
