/* Gather and scatter of float4 records (AoS to SoA). A processor loads each record whole and
 * transposes LANES of them in registers, which is far cheaper than gathering each number.
 *
 * The `ends` variants take indices already multiplied by 4, which saves a multiply per spring. */
#pragma once

#include "kernels/math/vector.h"

typedef struct Record {
    Vec3 v;
    Lane w;
} Record;

INLINE Record record(Vec3 v, Lane w)
{
    Record r = {v, w};
    return r;
}

#if defined(__OPENCL_VERSION__) && LANES > 1

/* Transposes each 4 x 4 square. */
INLINE void transpose(Lane rows[4])
{
#if LANES == 8
#define LOWS(a, b) (Lane)((a).s0, (b).s0, (a).s1, (b).s1, (a).s4, (b).s4, (a).s5, (b).s5)
#define HIGHS(a, b) (Lane)((a).s2, (b).s2, (a).s3, (b).s3, (a).s6, (b).s6, (a).s7, (b).s7)
#else
#define LOWS(a, b)                                                                                 \
    (Lane)((a).s0, (b).s0, (a).s1, (b).s1, (a).s4, (b).s4, (a).s5, (b).s5, (a).s8, (b).s8, (a).s9, \
           (b).s9, (a).sc, (b).sc, (a).sd, (b).sd)
#define HIGHS(a, b)                                                                                \
    (Lane)((a).s2, (b).s2, (a).s3, (b).s3, (a).s6, (b).s6, (a).s7, (b).s7, (a).sa, (b).sa, (a).sb, \
           (b).sb, (a).se, (b).se, (a).sf, (b).sf)
#endif
    Lane a = LOWS(rows[0], rows[2]);
    Lane b = LOWS(rows[1], rows[3]);
    Lane c = HIGHS(rows[0], rows[2]);
    Lane d = HIGHS(rows[1], rows[3]);
    rows[0] = LOWS(a, b);
    rows[1] = HIGHS(a, b);
    rows[2] = LOWS(c, d);
    rows[3] = HIGHS(c, d);
}

#endif

#ifdef SIMD

/* Transposes each 4 x 4 square. */
INLINE void transpose(Lane rows[4])
{
    Lane a = SIMD(unpacklo_ps)(rows[0], rows[1]);
    Lane b = SIMD(unpacklo_ps)(rows[2], rows[3]);
    Lane c = SIMD(unpackhi_ps)(rows[0], rows[1]);
    Lane d = SIMD(unpackhi_ps)(rows[2], rows[3]);
    rows[0] = SIMD(shuffle_ps)(a, b, 0x44);
    rows[1] = SIMD(shuffle_ps)(a, b, 0xEE);
    rows[2] = SIMD(shuffle_ps)(c, d, 0x44);
    rows[3] = SIMD(shuffle_ps)(c, d, 0xEE);
}

#define RECORD_OF(lane) (records + (ptrdiff_t)spacing * indices[lane])

INLINE Record load_spaced(const Real *records, const int *indices, int spacing)
{
    Lane rows[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
#if LANES == 8
        rows[k] = _mm256_loadu2_m128(RECORD_OF(k + 4), RECORD_OF(k));
#else
        rows[k] = _mm512_broadcast_f32x4(_mm_loadu_ps(RECORD_OF(k)));
        rows[k] = _mm512_mask_broadcast_f32x4(rows[k], 0x00F0, _mm_loadu_ps(RECORD_OF(k + 4)));
        rows[k] = _mm512_mask_broadcast_f32x4(rows[k], 0x0F00, _mm_loadu_ps(RECORD_OF(k + 8)));
        rows[k] = _mm512_mask_broadcast_f32x4(rows[k], 0xF000, _mm_loadu_ps(RECORD_OF(k + 12)));
#endif
    }
    transpose(rows);
    return record(vec3(rows[0], rows[1], rows[2]), rows[3]);
}

INLINE void store_spaced(Real *records, const int *indices, int spacing, Record r)
{
    Lane rows[4] = {r.v.x, r.v.y, r.v.z, r.w};
    transpose(rows);
    UNROLL
    for (int k = 0; k < 4; ++k) {
#if LANES == 8
        _mm256_storeu2_m128(RECORD_OF(k + 4), RECORD_OF(k), rows[k]);
#else
        _mm_storeu_ps(RECORD_OF(k), _mm512_castps512_ps128(rows[k]));
        _mm_storeu_ps(RECORD_OF(k + 4), _mm512_extractf32x4_ps(rows[k], 1));
        _mm_storeu_ps(RECORD_OF(k + 8), _mm512_extractf32x4_ps(rows[k], 2));
        _mm_storeu_ps(RECORD_OF(k + 12), _mm512_extractf32x4_ps(rows[k], 3));
#endif
    }
}

#define load_records(records, indices) load_spaced(records, (indices).at, 4)
#define store_records(records, indices, r) store_spaced(records, (indices).at, 4, r)
#define load_ends(records, indices) load_spaced(records, (indices).at, 1)
#define store_ends(records, indices, r) store_spaced(records, (indices).at, 1, r)
#define load_global_records load_records
#define store_global_records store_records
#define load_private_records load_records
#define store_private_records store_records
#define load_triples(records, indices) load_spaced(records, (indices).at, 3)
#define gather_ends(records, list) load_spaced(records, list, 1)
#define load_paired_records(records, indices) load_spaced(records, (indices).at, 8)
#define store_paired_records(records, indices, r) store_spaced(records, (indices).at, 8, r)
#define load_packs(records, indices) load_spaced(records, (indices).at, 16)
#define store_packs(records, indices, r) store_spaced(records, (indices).at, 16, r)
#define gather_records(records, list) load_spaced(records, list, 4)

#else

/* One pair of functions per address space, since OpenCL C 1.2 has no generic one. */
// NOLINTBEGIN(bugprone-macro-parentheses): a qualifier
#if defined(__OPENCL_VERSION__) && LANES > 1
typedef float4 __attribute__((aligned(4))) UnalignedQuad;
#define QUAD(space, lane) (*(space UnalignedQuad *)(records + spacing * indices.at[lane]))
#if LANES == 8
#define LOAD_ROW(space, k) (Lane)(QUAD(space, k), QUAD(space, k + 4))
#define STORE_ROW(space, k) QUAD(space, k) = rows[k].lo, QUAD(space, k + 4) = rows[k].hi
#else
#define LOAD_ROW(space, k)                                                                         \
    (Lane)(QUAD(space, k), QUAD(space, k + 4), QUAD(space, k + 8), QUAD(space, k + 12))
#define STORE_ROW(space, k)                                                                        \
    QUAD(space, k) = rows[k].lo.lo, QUAD(space, k + 4) = rows[k].lo.hi,                            \
                QUAD(space, k + 8) = rows[k].hi.lo, QUAD(space, k + 12) = rows[k].hi.hi
#endif
#define RECORDS_IN(space, apart, loader, storer)                                                   \
    INLINE Record loader(space const Real *records, Indices indices)                               \
    {                                                                                              \
        const int spacing = apart;                                                                 \
        Lane rows[4] = {LOAD_ROW(space, 0), LOAD_ROW(space, 1), LOAD_ROW(space, 2),                \
                        LOAD_ROW(space, 3)};                                                       \
        transpose(rows);                                                                           \
        return record(vec3(rows[0], rows[1], rows[2]), rows[3]);                                   \
    }                                                                                              \
                                                                                                   \
    INLINE void storer(space Real *records, Indices indices, Record r)                             \
    {                                                                                              \
        const int spacing = apart;                                                                 \
        Lane rows[4] = {r.v.x, r.v.y, r.v.z, r.w};                                                 \
        transpose(rows);                                                                           \
        STORE_ROW(space, 0), STORE_ROW(space, 1), STORE_ROW(space, 2), STORE_ROW(space, 3);        \
    }
#else
#define RECORDS_IN(space, spacing, loader, storer)                                                 \
    INLINE Record loader(space const Real *records, Indices indices)                               \
    {                                                                                              \
        LaneArray numbers[4];                                                                      \
        UNROLL                                                                                     \
        for (int i = 0; i < LANES; ++i) {                                                          \
            UNROLL                                                                                 \
            for (int k = 0; k < 4; ++k) {                                                          \
                numbers[k].at[i] = records[spacing * indices.at[i] + k];                           \
            }                                                                                      \
        }                                                                                          \
        return record(vec3(load_private(numbers[0].at), load_private(numbers[1].at),               \
                           load_private(numbers[2].at)),                                           \
                      load_private(numbers[3].at));                                                \
    }                                                                                              \
                                                                                                   \
    INLINE void storer(space Real *records, Indices indices, Record r)                             \
    {                                                                                              \
        LaneArray numbers[4];                                                                      \
        store_private(numbers[0].at, r.v.x);                                                       \
        store_private(numbers[1].at, r.v.y);                                                       \
        store_private(numbers[2].at, r.v.z);                                                       \
        store_private(numbers[3].at, r.w);                                                         \
        UNROLL                                                                                     \
        for (int i = 0; i < LANES; ++i) {                                                          \
            UNROLL                                                                                 \
            for (int k = 0; k < 4; ++k) {                                                          \
                records[spacing * indices.at[i] + k] = numbers[k].at[i];                           \
            }                                                                                      \
        }                                                                                          \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* For records in buffers that start at a multiple of four Reals. A GPU moves one in an instruction.
 */
#if GPU_SHAPE
#define ALIGNED_RECORDS(spacing, loader, storer)                                                   \
    INLINE Record loader(GLOBAL const Real *records, Indices indices)                              \
    {                                                                                              \
        float4 r = *(GLOBAL const float4 *)(records + (spacing)*indices.at[0]);                    \
        return record(vec3(r.x, r.y, r.z), r.w);                                                   \
    }                                                                                              \
                                                                                                   \
    INLINE void storer(GLOBAL Real *records, Indices indices, Record r)                            \
    {                                                                                              \
        *(GLOBAL float4 *)(records + (spacing)*indices.at[0]) =                                    \
            (float4)(r.v.x, r.v.y, r.v.z, r.w);                                                    \
    }
#else
#define ALIGNED_RECORDS(spacing, loader, storer) RECORDS_IN(GLOBAL, spacing, loader, storer)
#endif

RECORDS_IN(LOCAL, 1, load_ends, store_ends)
RECORDS_IN(LOCAL, 4, load_records, store_records)
ALIGNED_RECORDS(4, load_global_records, store_global_records)
ALIGNED_RECORDS(8, load_paired_records, store_paired_records)
ALIGNED_RECORDS(16, load_packs, store_packs)
ALIGNED_RECORDS(1, load_global_ends, store_global_ends)
RECORDS_IN(GLOBAL, 3, load_triples, store_triples)
#define gather_ends(records, list) load_global_ends(records, indices_at(list))
RECORDS_IN(, 4, load_private_records, store_private_records)
#define gather_records(records, list) load_global_records(records, indices_at(list))

#endif

/* A run is LANES consecutive records. */
#if defined(SIMD) && LANES == 16

/* Transposes the 128-bit quarters of four Lanes. */
INLINE void transpose_quarters(Lane rows[4])
{
    Lane a = _mm512_shuffle_f32x4(rows[0], rows[1], 0x44);
    Lane b = _mm512_shuffle_f32x4(rows[2], rows[3], 0x44);
    Lane c = _mm512_shuffle_f32x4(rows[0], rows[1], 0xEE);
    Lane d = _mm512_shuffle_f32x4(rows[2], rows[3], 0xEE);
    rows[0] = _mm512_shuffle_f32x4(a, b, 0x88);
    rows[1] = _mm512_shuffle_f32x4(a, b, 0xDD);
    rows[2] = _mm512_shuffle_f32x4(c, d, 0x88);
    rows[3] = _mm512_shuffle_f32x4(c, d, 0xDD);
}

INLINE Record load_record_run(const Real *records)
{
    Lane rows[4] = {load(records), load(records + 16), load(records + 32), load(records + 48)};
    transpose_quarters(rows);
    transpose(rows);
    return record(vec3(rows[0], rows[1], rows[2]), rows[3]);
}

INLINE void store_record_run(Real *records, Record r)
{
    Lane rows[4] = {r.v.x, r.v.y, r.v.z, r.w};
    transpose(rows);
    transpose_quarters(rows);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        store(records + 16 * k, rows[k]);
    }
}

#else

INLINE Record load_record_run(GLOBAL const Real *records)
{
    return load_global_records(records, counting_from(0));
}

INLINE void store_record_run(GLOBAL Real *records, Record r)
{
    store_global_records(records, counting_from(0), r);
}

#endif
