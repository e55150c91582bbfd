/* The scenes that `baize bench` times. */
#pragma once

#include "baize/scene.h"

#define BENCH_TABLE_BALLS 16

/* One sheet, or as many tables as have a sheet's particles in balls. */
typedef struct BenchScenes {
    BaizeScene **items;
    uint32_t count;
} BenchScenes;

/* `scenes` starts zeroed, and needs freeing also after a failure. */
BaizeStatus bench_scenes_create(const char *name, uint32_t size, uint32_t substeps,
                                BenchScenes *scenes, BaizeError *error);
void bench_scenes_free(BenchScenes *scenes);
