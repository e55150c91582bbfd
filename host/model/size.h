/* A lower bound on the memory that scenes need, found without building them. */
#pragma once

#include "backend/choice.h"
#include "model/model.h"

typedef struct ModelSize {
    uint64_t vertices;
    uint64_t colliding_vertices; /* with cloth or a mesh */
    uint64_t balls;
    uint64_t slots;
    uint64_t buffer_bytes;
    uint64_t largest_buffer_bytes;
    uint64_t host_bytes; /* while building */
    bool has_balls;
    bool tears;
} ModelSize;

ModelSize model_size(const BaizeScene *const *scenes, uint32_t count, size_t real_bytes);

/* What a batch with `copies` copies of each scene asks of a float back end. */
Workload model_workload(const BaizeScene *const *scenes, uint32_t count, uint32_t copies);
