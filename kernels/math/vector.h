/* 3-vectors of Lanes, and their loads and stores in SoA planes. */
#pragma once

#include "kernels/math/lanes.h"

typedef struct Vec3 {
    Lane x, y, z;
} Vec3;

INLINE Vec3 vec3(Lane x, Lane y, Lane z)
{
    Vec3 v = {x, y, z};
    return v;
}

INLINE Vec3 zero3(void)
{
    return vec3(splat(0), splat(0), splat(0));
}

INLINE Vec3 add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec3 sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec3 scale(Vec3 v, Lane s)
{
    return vec3(v.x * s, v.y * s, v.z * s);
}

/* a + v * s */
INLINE Vec3 add_scaled(Vec3 a, Vec3 v, Lane s)
{
    return vec3(vfma(v.x, s, a.x), vfma(v.y, s, a.y), vfma(v.z, s, a.z));
}

/* a - v * s */
INLINE Vec3 sub_scaled(Vec3 a, Vec3 v, Lane s)
{
    return vec3(vfma(-v.x, s, a.x), vfma(-v.y, s, a.y), vfma(-v.z, s, a.z));
}

INLINE Lane dot3(Vec3 a, Vec3 b)
{
    return vfma(a.z, b.z, vfma(a.y, b.y, a.x * b.x));
}

/* |v|^2, and never less than TINY. */
INLINE Lane square(Vec3 v)
{
    return vfma(v.z, v.z, vfma(v.y, v.y, vfma(v.x, v.x, splat(TINY))));
}

INLINE Vec3 cross3(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE Vec3 vabs3(Vec3 v)
{
    return vec3(vabs(v.x), vabs(v.y), vabs(v.z));
}

/* The L1 norm: at least the length, and at most sqrt(3) times it. */
INLINE Lane length_bound(Vec3 v)
{
    return vabs(v.x) + vabs(v.y) + vabs(v.z);
}

/* The length of a vector whose square may underflow, such as an impulse on a light particle. */
INLINE Lane length_of_small(Vec3 v)
{
    return vsqrt(square(scale(v, splat(REAL(0x1p30))))) * REAL(0x1p-30);
}

INLINE Vec3 vselect3(Mask mask, Vec3 yes, Vec3 no)
{
    return vec3(vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y), vselect(mask, yes.z, no.z));
}

INLINE Vec3 flush_tiny3(Vec3 v)
{
    return vec3(flush_tiny(v.x), flush_tiny(v.y), flush_tiny(v.z));
}

INLINE Vec3 normalize3(Vec3 v)
{
    return flush_tiny3(scale(v, vrsqrt(square(v))));
}

/* The part of v that is perpendicular to a unit normal. */
INLINE Vec3 tangential(Vec3 v, Vec3 normal)
{
    return flush_tiny3(sub_scaled(v, normal, dot3(v, normal)));
}

/* Broadcasts one vector to every lane. */
INLINE Vec3 splat3_planes(GLOBAL const Real *from, int stride)
{
    return vec3(splat(from[0]), splat(from[stride]), splat(from[stride + stride]));
}

INLINE Vec3 splat3(GLOBAL const Real *xyz)
{
    return splat3_planes(xyz, 1);
}

INLINE Vec3 load3(GLOBAL const Real *from, int stride)
{
    return vec3(load(from), load(from + stride), load(from + stride + stride));
}

INLINE Vec3 load3_first(GLOBAL const Real *from, int stride, int count)
{
    return vec3(load_first(from, count), load_first(from + stride, count),
                load_first(from + stride + stride, count));
}

INLINE Vec3 gather3(GLOBAL const Real *from, int stride, GLOBAL const int *slots)
{
    return vec3(gather(from, slots), gather(from + stride, slots),
                gather(from + stride + stride, slots));
}

/* Stores to global memory apply flush_tiny. */
INLINE void store3_first(GLOBAL Real *to, int stride, Vec3 v, int count)
{
    store_first(to, flush_tiny(v.x), count);
    store_first(to + stride, flush_tiny(v.y), count);
    store_first(to + stride + stride, flush_tiny(v.z), count);
}

INLINE void store3(GLOBAL Real *to, int stride, Vec3 v)
{
    store3_first(to, stride, v, LANES);
}

INLINE Vec3 load3_local(LOCAL const Real *from, int stride)
{
    return vec3(load_local(from), load_local(from + stride), load_local(from + stride + stride));
}

INLINE void store3_local(LOCAL Real *to, int stride, Vec3 v)
{
    store_local(to, v.x);
    store_local(to + stride, v.y);
    store_local(to + stride + stride, v.z);
}

/* A double-float position: `low` keeps what rounding leaves out of `high`. At 100 m a float steps
 * by 8 micrometres, and slow cloth moves by nanometres in a substep. */
typedef struct Point {
    Vec3 high;
    Vec3 low;
} Point;

INLINE Point point(Vec3 high, Vec3 low)
{
    Point p = {high, low};
    return p;
}

/* a - b, to the precision of the difference. */
INLINE Vec3 offset_from(Point a, Point b)
{
    return add(sub(a.high, b.high), sub(a.low, b.low));
}

/* p + step, by Kahan's compensated sum. */
INLINE Point advance(Point p, Vec3 step)
{
    Vec3 addend = add(p.low, flush_tiny3(step));
    Vec3 high = add(p.high, addend);
    return point(high, sub(addend, sub(high, p.high)));
}

/* NaN, or so far out that its square would overflow. */
INLINE Mask has_diverged(Point p)
{
    return (length_bound(p.high) < REAL(1e15)) == 0;
}
