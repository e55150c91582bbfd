#include "backend/cpu/builds.h"

#include "baize/device.h"

#define DECLARE(name, program, stage, tasks)                                                       \
    NativeKernel baize_kernel_##name##_reference, baize_kernel_##name##_portable,                  \
        baize_kernel_##name##_avx2, baize_kernel_##name##_avx512;
KERNELS(DECLARE)

#define IN_REFERENCE(name, program, stage, tasks) baize_kernel_##name##_reference,
#define IN_PORTABLE(name, program, stage, tasks) baize_kernel_##name##_portable,
#define IN_AVX2(name, program, stage, tasks) baize_kernel_##name##_avx2,
#define IN_AVX512(name, program, stage, tasks) baize_kernel_##name##_avx512,

const Build *float_build(uint32_t index)
{
    static const Build portable = {"portable", {KERNELS(IN_PORTABLE)}};
    const Build *usable[3];
    uint32_t count = 0;
#ifdef HAVE_X86_KERNELS
    static const Build avx512 = {"avx512", {KERNELS(IN_AVX512)}};
    static const Build avx2 = {"avx2", {KERNELS(IN_AVX2)}};
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
        usable[count++] = &avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        usable[count++] = &avx2;
    }
#endif
    usable[count++] = &portable;
    return index < count ? usable[index] : NULL;
}

const Build *reference_build(void)
{
    static const Build reference = {"scalar double", {KERNELS(IN_REFERENCE)}};
    return &reference;
}

const char *baize_cpu_simd(uint32_t index)
{
    const Build *build = float_build(index);
    return build != NULL ? build->name : NULL;
}
