#include "gl/vertex_buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "gl/programs.h"

const char *const SHARING_NAMES[] = {[BAIZE_SHARING_COPY] = "copy",
                                     [BAIZE_SHARING_MAPPED] = "mapped",
                                     [BAIZE_SHARING_GL] = "gl",
                                     [SHARING_AUTO] = "auto",
                                     NULL};

#define TEXEL_BYTES (2 * sizeof(float))

/* Sets *mapped on the mapped route. */
static BaizeStatus make_buffer(VertexBuffer *vertex_buffer, uint32_t vertex_count, void **mapped,
                               BaizeError *error)
{
    vertex_buffer->bytes = vertex_count * sizeof(BaizeDisplayVertex);
    size_t maximum = (size_t)context_limit(GL_MAX_TEXTURE_BUFFER_SIZE) * TEXEL_BYTES;
    if (vertex_buffer->bytes > maximum) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the scene has %u particles, and this OpenGL driver can show %zu", vertex_count,
                    maximum / sizeof(BaizeDisplayVertex));
    }
    /* A scene may have no cloth, and a buffer may not be empty. */
    GLsizeiptr size = (GLsizeiptr)(vertex_count ? vertex_buffer->bytes : TEXEL_BYTES);
    glGenBuffers(1, &vertex_buffer->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, vertex_buffer->buffer);
    if (vertex_buffer->sharing != BAIZE_SHARING_MAPPED) {
        glBufferData(GL_TEXTURE_BUFFER, size, NULL, GL_DYNAMIC_DRAW);
    } else if (GLAD_GL_ARB_buffer_storage) {
        /* Readable too, because an OpenCL driver may read host memory that it is given. */
        GLbitfield access =
            GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glBufferStorage(GL_TEXTURE_BUFFER, size, NULL, access | GL_DYNAMIC_STORAGE_BIT);
        *mapped = glMapBufferRange(GL_TEXTURE_BUFFER, 0, size, access);
    } else {
        return FAIL(error, BAIZE_NO_DEVICE, "OpenGL has no GL_ARB_buffer_storage");
    }
    glGenTextures(1, &vertex_buffer->texture);
    programs_bind_texture(UNIT_VERTICES, GL_TEXTURE_BUFFER, vertex_buffer->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32F, vertex_buffer->buffer);
    return context_check("making the vertex buffer", error);
}

BaizeStatus vertex_buffer_open_plain(VertexBuffer *vertex_buffer, uint32_t vertex_count,
                                     BaizeError *error)
{
    vertex_buffer->sharing = BAIZE_SHARING_COPY;
    void *mapped = NULL;
    return make_buffer(vertex_buffer, vertex_count, &mapped, error);
}

void vertex_buffer_write(const VertexBuffer *vertex_buffer, const BaizeDisplayVertex *vertices)
{
    glBindBuffer(GL_TEXTURE_BUFFER, vertex_buffer->buffer);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)vertex_buffer->bytes, vertices);
}

void vertex_buffer_read(const VertexBuffer *vertex_buffer, uint32_t first, uint32_t count,
                        BaizeDisplayVertex *vertices)
{
    glBindBuffer(GL_TEXTURE_BUFFER, vertex_buffer->buffer);
    glGetBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(first * sizeof *vertices),
                       (GLsizeiptr)(count * sizeof *vertices), vertices);
}

BaizeStatus vertex_buffer_fill(VertexBuffer *vertex_buffer, BaizeError *error)
{
    if (vertex_buffer->sharing != BAIZE_SHARING_COPY) {
        glFinish(); /* Without cl_khr_gl_event, nothing weaker orders the two APIs. */
    }
    TRY(baize_display_fill(vertex_buffer->display, error));
    if (vertex_buffer->sharing == BAIZE_SHARING_COPY) {
        vertex_buffer_write(vertex_buffer, vertex_buffer->staging);
    }
    return BAIZE_OK;
}

static BaizeStatus open_route(VertexBuffer *vertex_buffer, BaizeWorld *world, BaizeSharing sharing,
                              BaizeError *error)
{
    BaizeDisplayDef def = BAIZE_DISPLAY_DEF_INIT;
    def.sharing = vertex_buffer->sharing = sharing;
    TRY(make_buffer(vertex_buffer, baize_world_info(world)->display_count, &def.memory, error));
    def.gl_buffer = vertex_buffer->buffer;
    if (sharing == BAIZE_SHARING_COPY) {
        def.memory = vertex_buffer->staging = malloc(vertex_buffer->bytes + 1);
        if (!def.memory) {
            return FAIL_MEMORY(error);
        }
    }
    glFinish();
    return baize_display_create(world, &def, &vertex_buffer->display, error);
}

/* Some drivers advertise sharing that does nothing, so a route must give the same bytes as a plain
 * copy. `scratch` is as large as the buffer. */
static BaizeStatus self_test(VertexBuffer *vertex_buffer, const void *expected, void *scratch,
                             BaizeError *error)
{
    /* A new buffer may hold the right vertices by chance, from the one before it. */
    memset(scratch, 0xFF, vertex_buffer->bytes);
    vertex_buffer_write(vertex_buffer, scratch);
    TRY(vertex_buffer_fill(vertex_buffer, error));
    vertex_buffer_read(vertex_buffer, 0,
                       (uint32_t)(vertex_buffer->bytes / sizeof(BaizeDisplayVertex)), scratch);
    return memcmp(scratch, expected, vertex_buffer->bytes) == 0
               ? BAIZE_OK
               : FAIL(error, BAIZE_DEVICE_FAILED,
                      "in the self-test, OpenGL did not get what the kernel wrote");
}

/* Replaces a filled buffer of the copy route with one of a better route, if that works. */
static BaizeStatus upgrade(VertexBuffer *vertex_buffer, BaizeWorld *world, BaizeSharing sharing,
                           BaizeError *error)
{
    VertexBuffer better = {0};
    void *scratch = malloc(vertex_buffer->bytes + 1);
    BaizeStatus status = scratch ? open_route(&better, world, sharing, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = self_test(&better, vertex_buffer->staging, scratch, error);
    }
    free(scratch);
    if (status != BAIZE_OK) {
        vertex_buffer_close(&better);
        return status;
    }
    memcpy(better.refusals, vertex_buffer->refusals, sizeof better.refusals);
    vertex_buffer_close(vertex_buffer);
    *vertex_buffer = better;
    return BAIZE_OK;
}

BaizeStatus vertex_buffer_open(VertexBuffer *vertex_buffer, BaizeWorld *world, int sharing,
                               BaizeError *error)
{
    TRY(open_route(vertex_buffer, world, BAIZE_SHARING_COPY, error));
    TRY(vertex_buffer_fill(vertex_buffer, error));
    for (BaizeSharing route = BAIZE_SHARING_GL; route > BAIZE_SHARING_COPY; --route) {
        if (sharing != SHARING_AUTO && sharing != (int)route) {
            continue;
        }
        BaizeError why;
        if (upgrade(vertex_buffer, world, route, &why) == BAIZE_OK) {
            break;
        }
        if (sharing != SHARING_AUTO) {
            return FAIL(error, why.status, "--sharing %s cannot be used: %s", SHARING_NAMES[route],
                        why.message);
        }
        size_t used = strlen(vertex_buffer->refusals);
        snprintf(vertex_buffer->refusals + used, sizeof vertex_buffer->refusals - used,
                 "; not %s, because %.200s", SHARING_NAMES[route], why.message);
    }
    return BAIZE_OK;
}

void vertex_buffer_detach(VertexBuffer *vertex_buffer)
{
    baize_display_destroy(vertex_buffer->display);
    vertex_buffer->display = NULL;
}

void vertex_buffer_close(VertexBuffer *vertex_buffer)
{
    vertex_buffer_detach(vertex_buffer);
    if (vertex_buffer->buffer) {
        glDeleteTextures(1, &vertex_buffer->texture);
        glDeleteBuffers(1, &vertex_buffer->buffer);
    }
    free(vertex_buffer->staging);
    *vertex_buffer = (VertexBuffer){0};
}
