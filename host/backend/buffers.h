/* The host's view of kernels/buffer_table.h, with the records in double. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef double Real;

#include "kernels/layout.h"

#define BUFFER_ID(name, Record, kind, life) BUFFER_##name,
typedef enum BufferId {
    BUFFERS(BUFFER_ID) BUFFER_COUNT
} BufferId;

typedef enum Life {
    LIFE_FIXED,
    LIFE_SCRATCH,
    LIFE_STATE
} Life;

/* What a buffer has records for. */
typedef enum Dimension {
    PER_SLOT,
    PER_TRIANGLE, /* in groups: see TRIANGLE_AT */
    PER_BALL,
    PER_SCENE,
    PER_CLOTH,
    PER_SPRING,
    PER_STITCH,
    PER_RECORD, /* as many as the model has given it */
    PLANES      /* per slot, as a structure of `count` arrays */
} Dimension;

/* In which worlds a buffer is allocated from its size in the table, and zeroed. */
typedef enum Allocation {
    BY_MODEL, /* none: the model sizes and fills it */
    ALWAYS,
    WITH_BALLS,
    WITH_GRIPPERS,
    WITH_CONTACT, /* between triangles */
    WITH_SLEEP
} Allocation;

typedef enum BufferFlag {
    DERIVED = 1,  /* A frame can recompute it from zeros, so it is neither hashed nor saved. */
    TOPOLOGY = 2, /* It is state only in a world that can tear. */
    REQUIRED = 4, /* A checkpoint must have its section. Other missing sections read as zeros. */
    OWN_HASH = 8, /* sim/state/hash.c decides how much of it is hashed. */
    COMPARED = 16 /* Scratch that `compare` checks after each kernel, as it does all state. */
} BufferFlag;

/* A row of kernels/buffer_table.h. */
typedef struct BufferInfo {
    const char *name;
    size_t record_bytes; /* on the host */
    bool holds_reals;
    Life life;
    Dimension per;
    Allocation when;
    size_t count;
    const char *section;
    unsigned flags;
} BufferInfo;

extern const BufferInfo BUFFER_INFO[BUFFER_COUNT];
