#include "backend/kernels.h"

#define DESCRIBE(name, program, stage, tasks)                                                      \
    {#name, PROGRAM_##program, STAGE_##stage, TASKS_##tasks},
const KernelInfo KERNEL_INFO[KERNEL_COUNT] = {KERNELS(DESCRIBE)};
