/* The back end interface: it owns buffers and launches kernels, and knows no physics. */
#pragma once

#include "backend/kernels.h"
#include "baize/display.h"
#include "base/error.h"

typedef struct Backend Backend;
/* A viewer's vertex buffer. Each back end defines its own. */
typedef struct Target Target;

typedef enum Access {
    ACCESS_READ,
    ACCESS_CHANGE,   /* read and write */
    ACCESS_OVERWRITE /* The old contents are undefined. */
} Access;

typedef struct BackendOps {
    /* Creates or replaces a buffer, with undefined contents. All must exist for `prepare`. */
    BaizeStatus (*allocate)(Backend *backend, BufferId buffer, size_t bytes, BaizeError *error);
    /* Waits for all queued launches, and maps a buffer into host memory until `unmap`. */
    BaizeStatus (*map)(Backend *backend, BufferId buffer, Access access, void **data,
                       BaizeError *error);
    BaizeStatus (*unmap)(Backend *backend, BufferId buffer, void *data, BaizeError *error);
    /* Queues the zeroing of a whole buffer, on a device with its own memory. Others map it: that is
     * as fast, and Oclgrind takes a filled buffer for unset. */
    BaizeStatus (*clear)(Backend *backend, BufferId buffer, BaizeError *error);
    /* Compiles a pass's kernel and reserves its scratch memory. Required before `launch`. */
    BaizeStatus (*prepare)(Backend *backend, const Pass *pass, BaizeError *error);
    /* Queues a pass. Passes run in order, may be asynchronous, and may share a launch. */
    BaizeStatus (*launch)(Backend *backend, const Pass *pass, Work work, BaizeError *error);
    /* Submits the queued launches, without waiting for them. */
    BaizeStatus (*flush)(Backend *backend, BaizeError *error);
    /* Queues a copy of a buffer to its backup on the device, or from it if `back` is set. */
    BaizeStatus (*back_up)(Backend *backend, BufferId buffer, bool back, BaizeError *error);
    void (*destroy)(Backend *backend);
    /* Sets *target as soon as there is something to destroy, even if it then fails. */
    BaizeStatus (*target_create)(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                 Target **target, BaizeError *error);
    /* Launches a pass with the target as its `drawn` buffer, and waits until that can be read. */
    BaizeStatus (*target_fill)(Backend *backend, Target *target, const Pass *pass, Work work,
                               BaizeError *error);
    void (*target_destroy)(Target *target);
} BackendOps;

struct Backend {
    const BackendOps *ops;
    BaizeBackend kind;
    Machine machine;
    uint32_t threads;
    bool shares_host_memory;
    const char *no_gl_reason; /* NULL if kernels can write OpenGL buffers */
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    size_t buffer_bytes[BUFFER_COUNT];
    /* Set for a buffer that has never had a record. Kernels get NULL for it, because the cost of a
     * launch in the driver grows with the number of buffers bound. */
    bool is_unused[BUFFER_COUNT];
    /* When profiling, `launch` waits for the kernel and stores its run time in launch_seconds. */
    bool profiles;
    double launch_seconds;
    /* Of an OpenCL device so far: its launches, and the times that the host has waited for it. */
    uint64_t launches;
    uint64_t waits;
    /* Owned; see BaizeWorldInfo. */
    char *device;
    char *driver;
    char *layout;
};

void backend_destroy(Backend *backend);

/* Ensures capacity for `count` records. A buffer that has to grow loses its contents. */
BaizeStatus backend_reserve(Backend *backend, BufferId buffer, size_t count, BaizeError *error);

/* Writes records at the back end's precision, and zeroes the rest of the buffer. */
BaizeStatus backend_write(Backend *backend, BufferId buffer, const void *records, size_t count,
                          BaizeError *error);

typedef struct Mapping {
    BufferId buffer;
    Access access;
} Mapping;

#define MAPPED_WORDS(Record) Record
#define MAPPED_REALS(Record) void
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a name
#define MAPPED_BUFFER(name, Record, kind, life) MAPPED_##kind(Record) * name;

/* Host pointers to buffers, by name or by BufferId; NULL for those that are not mapped. A buffer of
 * Reals is untyped, because its precision is the back end's: use backend_real and the like. */
typedef struct MappedBuffers {
    Backend *backend;
    union {
        void *data[BUFFER_COUNT];
        struct {
            BUFFERS(MAPPED_BUFFER)
        };
    };
} MappedBuffers;

/* Maps all of a list of buffers that ends with BUFFER_COUNT, or none if it fails. */
BaizeStatus backend_map(Backend *backend, const Mapping *mappings, MappedBuffers *mapped,
                        BaizeError *error);
/* Unmaps them. `status` is the result of the work done on them, and is returned if it failed. */
BaizeStatus backend_unmap(const MappedBuffers *mapped, BaizeStatus status, BaizeError *error);

/* MAP_BUFFERS(backend, &mapped, error, READING(position), WRITING(move)) */
#define MAP_BUFFERS(backend, mapped, error, ...)                                                   \
    backend_map(backend, (const Mapping[]){__VA_ARGS__, READING(COUNT)}, mapped, error)
#define READING(name) ((Mapping){BUFFER_##name, ACCESS_READ})
#define WRITING(name) ((Mapping){BUFFER_##name, ACCESS_CHANGE})

/* Reads record `index` of a mapped buffer of Reals, widened to double. */
void backend_read_record(const Backend *backend, const void *data, size_t index, void *record,
                         size_t bytes);
/* Writes Real `index` of a mapped buffer. In float, a magnitude under 1e-24 becomes 0. */
void backend_set_real(const Backend *backend, void *data, size_t index, double value);

/* Reads Real `index` of a mapped buffer. */
static inline double backend_real(const Backend *backend, const void *data, size_t index)
{
    return backend->machine.real_bytes == sizeof(float) ? ((const float *)data)[index]
                                                        : ((const double *)data)[index];
}
