/* The inside of a frame writer, for the checks made before a run. */
#ifndef BAIZE_IO_WRITER_H
#define BAIZE_IO_WRITER_H

#include "baize/output.h"
#include "base/array.h"
#include "io/frame_file.h"
#include "io/obj_writer.h"
#include "io/path_pattern.h"

/* The whole scene, or with {cloth} one cloth of it. */
typedef struct WriterPart {
    char *name; /* What {cloth} stands for. */
    uint32_t first_vertex;
    uint64_t file_bytes; /* Of each of its files, when finished. */
    FrameFile file;      /* Unless it is a sequence. */
    ObjWriter *obj;      /* If it is. */
} WriterPart;

struct BaizeWriter {
    char *pattern;
    bool is_sequence;
    uint32_t every;
    uint32_t frame_count; /* to write */
    uint32_t written;
    uint32_t vertex_count;
    ARRAY(WriterPart) parts;
};

/* For each part. */
uint32_t writer_file_count(const BaizeWriter *writer);

BaizeStatus writer_path(const BaizeWriter *writer, const WriterPart *part, uint32_t file,
                        PathText *path, BaizeError *error);

#endif
