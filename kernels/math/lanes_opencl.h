/* The primitives of lanes.h in OpenCL C. */
#pragma once

#if LANES == 1
#define VECTOR_OF(name) name
#define any_lane(mask) (mask)
#else
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define VECTOR_OF(name) PASTE(name, LANES)
#define any_lane(mask) any(mask)
#endif

/* A Clang-based driver for an x86 processor offers its instructions as built-ins. */
#if LANES == 16 && defined(__clang__) && defined(__AVX512F__) && defined(__AVX512DQ__)
#define OPENCL_AVX512
#elif LANES == 8 && defined(__clang__) && defined(__AVX2__)
#define HAS_AVX2
#endif

typedef VECTOR_OF(float) Lane;
typedef VECTOR_OF(int) Mask;

/* Macros, because OpenCL C 1.2 has no generic address space. PoCL splits vload and vstore into
 * 8-byte pieces, so they are used only where unaligned vector pointers may be missing. */
// NOLINTBEGIN(bugprone-macro-parentheses): a qualifier
#if LANES == 1 || defined(__clang__)
typedef Lane __attribute__((aligned(4))) UnalignedLane;
#define LOAD_IN(space, from) (*(space const UnalignedLane *)(from))
#define STORE_IN(space, to, value) (*(space UnalignedLane *)(to) = (value))
#else
#define LOAD_IN(space, from) VECTOR_OF(vload)(0, from)
#define STORE_IN(space, to, value) VECTOR_OF(vstore)(value, 0, to)
#endif
// NOLINTEND(bugprone-macro-parentheses)
#define load(from) LOAD_IN(GLOBAL, from)
#define store(to, value) STORE_IN(GLOBAL, to, value)
#define load_local(from) LOAD_IN(LOCAL, from)
#define store_local(to, value) STORE_IN(LOCAL, to, value)
#define load_private(from) LOAD_IN(__private, from)
#define store_private(to, value) STORE_IN(__private, to, value)

#define splat(x) ((Lane)(x))
#define to_bits(x) VECTOR_OF(as_uint)(x)
#define as_bits(x) VECTOR_OF(as_uint)(x)
#define as_ints(x) VECTOR_OF(as_int)(x)
#define from_bits(x) VECTOR_OF(as_float)(x)
#if defined(SOFTWARE_FMA) && LANES == 1
#include "kernels/math/software_fma.h"
#define vfma(a, b, c) software_fma(a, b, c)
#else
#define vfma(a, b, c) fma(a, b, c)
#endif
#define vabs(x) fabs(x)
#define vselect(mask, yes, no) ((mask) ? (yes) : (no))
#define device_sqrt(x) sqrt(x)

/* Not fmin and fmax, which treat NaN differently from x86. */
INLINE Lane vmin(Lane a, Lane b)
{
    return vselect(a < b, a, b);
}

INLINE Lane vmax(Lane a, Lane b)
{
    return vselect(a > b, a, b);
}
