/* What differs between OpenCL C 1.2 and C11. Whoever compiles a program defines:
 *
 *   LANES      numbers worked on at once: 1, 4, 8 or 16
 *   GPU_SHAPE  1: many work-items share a task, with barriers. 0: one thread does it all.
 *   REFERENCE  1: double, in C only. 0: float.
 *
 * Equal bits on every float back end rest on four rules, which docs/architecture.md explains:
 * use only +, -, *, fma and integers; let nothing depend on the three settings above or on how
 * tasks are cut; pass every number bound for a buffer through `flush_tiny`; and sum across
 * work-items only in integers. */
#pragma once

#ifdef __OPENCL_VERSION__

#pragma OPENCL FP_CONTRACT OFF
#define GLOBAL __global
#define LOCAL __local
#define CONSTANT __constant
#ifdef NO_INLINE /* for Oclgrind, which cannot run all that inlining leaves behind */
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define MAY_INLINE static __attribute__((unused))
/* On a GPU, a real call would make every work-item copy all of Buffers to its stack. */
#if GPU_SHAPE
#define OUT_OF_LINE INLINE
#else
#define OUT_OF_LINE MAY_INLINE
#endif
#define ATOMIC_ADD(pointer, value) atomic_add(pointer, value)
#define ATOMIC_OR(pointer, value) atomic_or(pointer, value)
#define ATOMIC_SWAP(pointer, value) atomic_xchg(pointer, value)
#define ATOMIC_READ(pointer) atomic_add(pointer, 0)
#define ATOMIC_MIN(pointer, value) atomic_min(pointer, value)
#define ATOMIC_MAX(pointer, value) atomic_max(pointer, value)
#define bit_count(bits) ((int)popcount(bits))
#define lowest_bit(bits) (31 - (int)clz((bits) & (0 - (bits))))

#else

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define GLOBAL
#define LOCAL
#define CONSTANT static const
#define INLINE static inline __attribute__((always_inline))
/* For a large function with several callers: the compiler decides whether to inline it. */
#define MAY_INLINE static inline
/* For a function that is too large to inline. */
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define ATOMIC_ADD(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define ATOMIC_OR(pointer, value) __atomic_fetch_or(pointer, value, __ATOMIC_RELAXED)
#define ATOMIC_SWAP(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_RELAXED)
#define ATOMIC_READ(pointer) __atomic_load_n(pointer, __ATOMIC_RELAXED)
#define bit_count(bits) __builtin_popcount(bits)
#define lowest_bit(bits) __builtin_ctz(bits)

// NOLINTBEGIN(readability-non-const-parameter): the atomics write it
/* Returns the previous value. */
INLINE int ATOMIC_MIN(int *pointer, int value)
{
    int before = ATOMIC_READ(pointer);
    while (value < before && !__atomic_compare_exchange_n(pointer, &before, value, true,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return before;
}

INLINE void ATOMIC_MAX(unsigned *pointer, unsigned value)
{
    unsigned before = ATOMIC_READ(pointer);
    while (value > before && !__atomic_compare_exchange_n(pointer, &before, value, true,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}
// NOLINTEND(readability-non-const-parameter)

#endif

#if REFERENCE
typedef double Real;
#define REAL(literal) literal
#else
typedef float Real;
#define REAL(literal) literal##f
#endif

#if GPU_SHAPE
#define ITEM ((int)get_local_id(0))
#define ITEMS ((int)get_local_size(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
/* For a record in local memory that the host reserves. OpenCL C 1.2 has no _Static_assert. */
#define MUST_FIT(Record, words) typedef char Record##Fits[sizeof(Record) <= 4 * (words) ? 1 : -1]
#else
#define ITEM 0
#define ITEMS 1
#define BARRIER() ((void)0)
#define GLOBAL_BARRIER() ((void)0)
#endif

/* ATOMIC_ADD for a word that only one task writes, so the CPU shape needs no atomic. */
INLINE unsigned add_to_own(GLOBAL unsigned *pointer, unsigned value)
{
    return GPU_SHAPE ? ATOMIC_ADD(pointer, value) : (*pointer += value) - value;
}

/* A prefetch hint, for a CPU. On a GPU, every one that was tried cost more than it saved. */
#ifdef __OPENCL_VERSION__
#define PREFETCH(pointer, bytes) ((void)(pointer))
#else
INLINE void PREFETCH(const void *pointer, size_t bytes)
{
    _Pragma("GCC unroll 16") for (size_t line = 0; line < bytes; line += 64)
    {
        __builtin_prefetch((const char *)pointer + line);
    }
}
#endif

#if defined(NO_UNROLL)
#define UNROLL
#elif defined(__OPENCL_VERSION__)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* Keeps the arrays that a loop indexes in a GPU's registers. */
#if GPU_SHAPE
#define UNROLL_FOR_GPU UNROLL
#else
#define UNROLL_FOR_GPU
#endif

/* For a loop on a rare path, which unrolled would cost the common one registers. */
#ifdef __OPENCL_VERSION__
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

/* Divides the indices below `count` among the task's work-items, LANES at a time. In the GPU shape
 * every item loops equally often: PoCL 3 miscompiles a loop that only some items enter after a
 * barrier that only some tasks reach. */
// NOLINTBEGIN(bugprone-macro-parentheses): declares i
#if GPU_SHAPE
#define FOR_LANES(i, count)                                                                        \
    for (int i##_base = 0, i = ITEM; i##_base < (count); i##_base += ITEMS, i += ITEMS)            \
        if (i < (count))
#else
#define FOR_LANES(i, count) for (int i = 0; i < (count); i += LANES)
#endif

/* FOR_LANES, one index at a time. */
#if GPU_SHAPE
#define FOR_ITEMS FOR_LANES
#else
#define FOR_ITEMS(i, count) for (int i = 0; i < (count); ++i)
#endif

/* Loop fission. A CPU overlaps a loop's iterations only if they are short, and otherwise waits out
 * each long chain of dependent operations. So such a loop takes a group of STAGED iterations
 * through one stage at a time. FOR_GROUPS is FOR_LANES a group at a time. FOR_STAGE counts the
 * group's iterations, which are `step` apart with `left` to go. With one lane, a group is one
 * iteration, and what the stages hand on stays in registers. */
#define STAGED (LANES > 1 ? 8 : 1)
#if GPU_SHAPE
#define FOR_GROUPS FOR_LANES
#else
#define FOR_GROUPS(i, count) for (int i = 0; i < (count); i += STAGED * LANES)
#endif
#if LANES == 1
#define FOR_STAGE(b, left, step) for (int b = ((void)(left), 0); b < 1; ++b)
#else
#define FOR_STAGE(b, left, step) for (int b = 0; b == 0 || (b < STAGED && b * (step) < (left)); ++b)
#endif

/* Divides the indices below `total` among the work-items of several tasks, of which this is number
 * `part.first` of `part.count`. So a fixed number of tasks can share a list whose length only the
 * device knows. */
#define FOR_PART(i, total, part)                                                                   \
    for (int i##_base = (part).first * ITEMS, i = i##_base + ITEM; i##_base < (total);             \
         i##_base += (part).count * ITEMS, i = i##_base + ITEM)                                    \
        if (i < (total))

/* Loops over the indices of the set bits. `bits` is read once. */
#define FOR_BITS(bit, bits)                                                                        \
    for (unsigned bit##_left = (bits); bit##_left != 0; bit##_left &= bit##_left - 1)              \
        for (int bit = lowest_bit(bit##_left); bit >= 0; bit = -1)

/* The same, for a bit for each lane. With one lane the index is a constant, so that the arrays that
 * it indexes stay in registers. */
#if LANES == 1
#define FOR_LANE_BITS(lane, bits)                                                                  \
    for (int lane = 0, lane##_left = (bits) != 0; lane##_left; lane##_left = 0)
#else
#define FOR_LANE_BITS FOR_BITS
#endif
// NOLINTEND(bugprone-macro-parentheses)
