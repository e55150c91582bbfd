#include "backend/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* OpenCL has no empty buffers. */
#define MIN_BUFFER_BYTES 64

void backend_destroy(Backend *backend)
{
    if (backend != NULL) {
        free(backend->device);
        free(backend->driver);
        free(backend->layout);
        backend->ops->destroy(backend);
    }
}

/* Converts to float. Tiny values and -0 become 0, because devices treat denormals differently. */
static void narrow(float *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        to[i] = fabs(from[i]) < 1e-24 ? 0 : (float)from[i];
    }
}

static bool is_narrowed(const Backend *backend, BufferId buffer)
{
    return BUFFER_INFO[buffer].holds_reals && backend->machine.real_bytes == sizeof(float);
}

static size_t bytes_of(const Backend *backend, BufferId buffer, size_t count)
{
    return count * BUFFER_INFO[buffer].record_bytes / (is_narrowed(backend, buffer) ? 2 : 1);
}

BaizeStatus backend_reserve(Backend *backend, BufferId buffer, size_t count, BaizeError *error)
{
    size_t used = bytes_of(backend, buffer, count);
    size_t bytes = used > MIN_BUFFER_BYTES ? used : MIN_BUFFER_BYTES;
    if (bytes <= backend->buffer_bytes[buffer] && (count == 0 || !backend->is_unused[buffer])) {
        return BAIZE_OK;
    }
    if (bytes > backend->max_buffer_bytes) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the scene is too big for %s: its '%s' buffer takes %s, and one may have %s",
                    backend->device, BUFFER_INFO[buffer].name, text_bytes(bytes).text,
                    text_bytes(backend->max_buffer_bytes).text);
    }
    backend->is_unused[buffer] = count == 0;
    TRY(backend->ops->allocate(backend, buffer, bytes, error));
    backend->buffer_bytes[buffer] = bytes;
    return BAIZE_OK;
}

BaizeStatus backend_write(Backend *backend, BufferId buffer, const void *records, size_t count,
                          BaizeError *error)
{
    if (count == 0 && !backend->shares_host_memory) {
        return backend->ops->clear(backend, buffer, error);
    }
    size_t used = bytes_of(backend, buffer, count);
    void *data = NULL;
    TRY(backend->ops->map(backend, buffer, ACCESS_OVERWRITE, &data, error));
    if (is_narrowed(backend, buffer)) {
        narrow(data, records, used / sizeof(float));
    } else if (used > 0) {
        memcpy(data, records, used);
    }
    memset((char *)data + used, 0, backend->buffer_bytes[buffer] - used);
    return backend->ops->unmap(backend, buffer, data, error);
}

BaizeStatus backend_map(Backend *backend, const Mapping *mappings, MappedBuffers *mapped,
                        BaizeError *error)
{
    *mapped = (MappedBuffers){.backend = backend};
    for (const Mapping *m = mappings; m->buffer != BUFFER_COUNT; ++m) {
        void *data = NULL;
        BaizeStatus status = backend->ops->map(backend, m->buffer, m->access, &data, error);
        if (status != BAIZE_OK) {
            (void)backend_unmap(mapped, status, NULL);
            return status;
        }
        mapped->data[m->buffer] = data;
    }
    return BAIZE_OK;
}

BaizeStatus backend_unmap(const MappedBuffers *mapped, BaizeStatus status, BaizeError *error)
{
    Backend *backend = mapped->backend;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        if (mapped->data[buffer] != NULL) {
            BaizeStatus unmapped = backend->ops->unmap(backend, buffer, mapped->data[buffer],
                                                       status == BAIZE_OK ? error : NULL);
            status = status == BAIZE_OK ? unmapped : status;
        }
    }
    return status;
}

void backend_read_record(const Backend *backend, const void *data, size_t index, void *record,
                         size_t bytes)
{
    size_t count = bytes / sizeof(Real);
    for (size_t i = 0; i < count; ++i) {
        Real value = backend_real(backend, data, index * count + i);
        memcpy((char *)record + i * sizeof value, &value, sizeof value);
    }
}

void backend_set_real(const Backend *backend, void *data, size_t index, double value)
{
    if (backend->machine.real_bytes == sizeof(float)) {
        narrow((float *)data + index, &value, 1);
    } else {
        ((double *)data)[index] = value;
    }
}
