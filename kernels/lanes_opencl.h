/* The primitives of lanes.h in OpenCL C. */
#ifndef BAIZE_KERNELS_LANES_OPENCL_H
#define BAIZE_KERNELS_LANES_OPENCL_H

#if LANES == 1
#define WIDE(name) name
#define load(from) (*(from))
#define store(to, value) (*(to) = (value))
#define any_lane(mask) (mask)
#else
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define WIDE(name) PASTE(name, LANES)
#define load(from) WIDE(vload)(0, from)
#define store(to, value) WIDE(vstore)(value, 0, to)
#define any_lane(mask) any(mask)
#endif

typedef WIDE(float) Lane;
typedef WIDE(int) Mask;

/* Macros, because OpenCL C 1.2 has no pointer that spans address spaces. */
#define load_local load
#define store_local store
#define load_private load
#define store_private store

#define spread(x) ((Lane)(x))
#define to_bits(x) WIDE(as_uint)(x)
#define from_bits(x) WIDE(as_float)(x)
#define fused(a, b, c) fma(a, b, c)
#define magnitude(x) fabs(x)
#define choose(mask, yes, no) ((mask) ? (yes) : (no))
#define device_sqrt(x) sqrt(x)

/* Not fmin and fmax, which treat NaN differently from x86. */
INLINE Lane least(Lane a, Lane b)
{
    return choose(a < b, a, b);
}

INLINE Lane most(Lane a, Lane b)
{
    return choose(a > b, a, b);
}

#endif
