/* Binary files of a header followed by frames of float x, y, z: .npy and PC2. */
#pragma once

#include "io/write/sink.h"

#define PC2_MAGIC "POINTCACHE2"

typedef struct Pc2Header {
    char magic[12];
    int32_t version;
    int32_t point_count;
    float start_frame;
    float frames_per_sample;
    int32_t sample_count;
} Pc2Header;

/* Adds a sample to *digest, if the file has it. Returns 0 or an errno value. */
int frame_file_digest(const Sink *sink, uint32_t sample, uint64_t *digest);
