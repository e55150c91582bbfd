/* Records of four Reals, picked by index. A processor fetches a record in one load
 * and turns LANES of them into four lanes, which is far cheaper than gathering each number.
 *
 * The ends of springs are picked by four times that index, which spares their loop a multiply. */
#ifndef BAIZE_KERNELS_RECORDS_H
#define BAIZE_KERNELS_RECORDS_H

#include "vector.h"

typedef struct Record {
    Vec3 v;
    Lane w;
} Record;

INLINE Record record(Vec3 v, Lane w)
{
    Record r = {v, w};
    return r;
}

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

#define RECORD_OF(lane) (records + (ptrdiff_t)spacing * indices.at[lane])

INLINE Record load_spaced(const Real *records, Indices indices, int spacing)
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

INLINE void store_spaced(Real *records, Indices indices, int spacing, Record r)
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

#define load_records(records, indices) load_spaced(records, indices, 4)
#define store_records(records, indices, r) store_spaced(records, indices, 4, r)
#define load_ends(records, indices) load_spaced(records, indices, 1)
#define store_ends(records, indices, r) store_spaced(records, indices, 1, r)
#define load_global_records load_records
#define store_global_records store_records
#define load_private_records load_records
#define store_private_records store_records

#else

/* OpenCL C 1.2 has no pointer that spans address spaces. */
// NOLINTBEGIN(bugprone-macro-parentheses): a qualifier
#define RECORDS_IN(space, spacing, loader, storer)                                                 \
    INLINE Record loader(space const Real *records, Indices indices)                               \
    {                                                                                              \
        Numbers numbers[4];                                                                        \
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
        Numbers numbers[4];                                                                        \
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
// NOLINTEND(bugprone-macro-parentheses)

RECORDS_IN(LOCAL, 1, load_ends, store_ends)
RECORDS_IN(LOCAL, 4, load_records, store_records)
RECORDS_IN(GLOBAL, 4, load_global_records, store_global_records)
RECORDS_IN(, 4, load_private_records, store_private_records)

#endif

#endif
