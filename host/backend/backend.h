/* What a back end does: hold buffers and launch kernels. It knows no physics. */
#pragma once

#include "backend/kernels.h"
#include "baize/display.h"
#include "base/error.h"

typedef struct Backend Backend;
/* A viewer's buffer, as a back end knows it. */
typedef struct Target Target;

typedef enum Access {
    ACCESS_READ,
    ACCESS_CHANGE,
    ACCESS_OVERWRITE
} Access;

typedef struct BackendOps {
    /* For each buffer before `prepare`, and again to replace it. The contents are undefined. */
    BaizeStatus (*allocate)(Backend *backend, BufferId buffer, size_t bytes, BaizeError *error);
    /* Waits for the launches so far, and lends the host a buffer until `unmap`. */
    BaizeStatus (*map)(Backend *backend, BufferId buffer, Access access, void **data,
                       BaizeError *error);
    BaizeStatus (*unmap)(Backend *backend, BufferId buffer, void *data, BaizeError *error);
    /* Does whatever is slow about a pass's first launch, or could fail for lack of resources. */
    BaizeStatus (*prepare)(Backend *backend, const Pass *pass, BaizeError *error);
    /* Launches run in order, and may still be running when this returns. */
    BaizeStatus (*launch)(Backend *backend, const Pass *pass, Work work, BaizeError *error);
    /* Starts the launches so far, without waiting for them. */
    BaizeStatus (*flush)(Backend *backend, BaizeError *error);
    /* Copies a buffer to a spare that is made for it, or back, in order with the launches. */
    BaizeStatus (*back_up)(Backend *backend, BufferId buffer, bool back, BaizeError *error);
    void (*destroy)(Backend *backend);
    /* Sets *target as soon as there is something to destroy. */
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
    /* It has never had a record. Kernels get NULL for it, since a driver's work in each launch
     * grows with the buffers that it is given. */
    bool is_unused[BUFFER_COUNT];
    /* If it profiles, `launch` ends with the kernel, and says here how long that ran. */
    bool profiles;
    double launch_seconds;
    /* Owned; see BaizeWorldInfo. */
    char *device;
    char *driver;
    char *layout;
};

void backend_destroy(Backend *backend);

/* Makes room for `count` of the host's records. If the buffer has to grow, it loses its contents.
 */
BaizeStatus backend_reserve(Backend *backend, BufferId buffer, size_t count, BaizeError *error);

/* Fills a buffer, narrowing Reals as needed, with zeros after the records. */
BaizeStatus backend_write(Backend *backend, BufferId buffer, const void *records, size_t count,
                          BaizeError *error);

typedef struct Mapping {
    BufferId buffer;
    Access access;
} Mapping;

/* Maps several buffers, or none if it fails. */
BaizeStatus backend_map(Backend *backend, const Mapping *mappings, size_t count, void **data,
                        BaizeError *error);
/* Unmaps them. `status` is that of the work done with them, and goes first if it is a failure. */
BaizeStatus backend_unmap(Backend *backend, const Mapping *mappings, size_t count, void **data,
                          BaizeStatus status, BaizeError *error);

/* Record `index` of a mapped buffer of Reals, as the host has it. */
void backend_read_record(const Backend *backend, const void *data, size_t index, void *record,
                         size_t bytes);
void backend_set_real(const Backend *backend, void *data, size_t index, double value);

/* Real number `index` of a mapped buffer. */
static inline double backend_real(const Backend *backend, const void *data, size_t index)
{
    return backend->machine.real_bytes == sizeof(float) ? ((const float *)data)[index]
                                                        : ((const double *)data)[index];
}
