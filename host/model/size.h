/* A lower bound on the memory that scenes need, found without building them. */
#pragma once

#include "model/model.h"

typedef struct ModelSize {
    uint64_t vertices;
    uint64_t slots;
    uint64_t buffer_bytes;
    uint64_t largest_buffer_bytes;
    uint64_t host_bytes; /* while building */
    bool has_balls;
    bool tears;
} ModelSize;

ModelSize model_size(const BaizeScene *const *scenes, uint32_t count, size_t real_bytes);
