/* The benchmark's unstructured mesh. The drivers of other solvers include it too. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From 0 up to 1, by a multiplicative hash. */
static inline double bench_scatter(uint32_t vertex, uint32_t draw)
{
    uint32_t key = 3 * vertex + draw;
    return (uint32_t)(key * key * 2654435761U) * 0x1p-32;
}

/* A grid whose inner vertices are out of line, and whose cells are cut either way. The
 * positions start as zeros. */
static inline void bench_fill_mesh(uint32_t size, double *positions, uint32_t *corners)
{
    for (uint32_t v = 0; size > 1 && v < size * size; ++v) {
        const uint32_t lines[2] = {v % size, v / size};
        for (uint32_t k = 0; k < 2; ++k) {
            double shift =
                lines[k] > 0 && lines[k] + 1 < size ? (bench_scatter(v, k) - 0.5) / 2 : 0;
            positions[3 * (size_t)v + 2 * (size_t)k] = (lines[k] + shift) / (size - 1) - 0.5;
        }
        if (lines[0] + 1 < size && lines[1] + 1 < size) {
            const uint32_t cell[4] = {v, v + size, v + size + 1, v + 1};
            static const uint32_t cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
            for (int k = 0; k < 6; ++k) {
                *corners++ = cell[cuts[bench_scatter(v, 2) < 0.5][k]];
            }
        }
    }
}
