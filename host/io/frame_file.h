/* Binary files of a header followed by frames of float x, y, z: .npy and PC2. */
#ifndef BAIZE_IO_FRAME_FILE_H
#define BAIZE_IO_FRAME_FILE_H

#include "base/error.h"

#define PC2_MAGIC "POINTCACHE2"

typedef struct Pc2Header {
    char magic[12];
    int32_t version;
    int32_t point_count;
    float start_frame;
    float frames_per_sample;
    int32_t sample_count;
} Pc2Header;

typedef enum FrameFormat {
    FRAME_FORMAT_NPY,
    FRAME_FORMAT_PC2,
} FrameFormat;

typedef struct FrameFile {
    FrameFormat format;
    uint32_t vertex_count;
    uint32_t every; /* Frames of the run from one frame of the file to the next. */
    bool is_open;
    int descriptor;
} FrameFile;

uint64_t frame_file_bytes(const FrameFile *file, uint32_t frame_count);

/* Makes `xyz` frame number `index`, and the last. The first call replaces the file at `path`. After
 * a failure the file holds the frames before `index`. */
BaizeStatus frame_file_write(FrameFile *file, const char *path, uint32_t index, const float *xyz,
                             BaizeError *error);

BaizeStatus frame_file_close(FrameFile *file, const char *path, BaizeError *error);

#endif
