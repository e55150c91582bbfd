#include "gl/vertex_buffer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "gl/programs.h"

#define TEXEL_BYTES (2 * sizeof(float))
#define TIMED_FILLS 5 /* for each route */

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

/* Opens a route and tests it against `copied`, a filled buffer of the copy route. On failure, the
 * buffer is closed. */
static BaizeStatus open_tested(VertexBuffer *vertex_buffer, BaizeWorld *world, BaizeSharing sharing,
                               const VertexBuffer *copied, BaizeError *error)
{
    void *scratch = malloc(copied->bytes + 1);
    BaizeStatus status =
        scratch ? open_route(vertex_buffer, world, sharing, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = self_test(vertex_buffer, copied->staging, scratch, error);
    }
    free(scratch);
    if (status != BAIZE_OK) {
        vertex_buffer_close(vertex_buffer);
    }
    return status;
}

/* Times a fill, and OpenGL's reading of the result into `reader`, which stands for a draw. Without
 * that, a driver could put an upload off, and a buffer left in host memory would seem free. */
static BaizeStatus time_fill(VertexBuffer *vertex_buffer, GLuint reader, double *least_ms,
                             BaizeError *error)
{
    double start_ms = system_ms();
    TRY(vertex_buffer_fill(vertex_buffer, error));
    glBindBuffer(GL_COPY_READ_BUFFER, vertex_buffer->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, reader);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                        (GLsizeiptr)vertex_buffer->bytes);
    glFinish();
    *least_ms = fmin(*least_ms, system_ms() - start_ms);
    return context_check("timing the vertex buffer", error);
}

/* The routes take turns, and each keeps its best time. So a burst of other work, or a GPU that is
 * still raising its clock, does not decide. */
static BaizeStatus time_routes(VertexBuffer *routes, RouteTrial *trials, BaizeError *error)
{
    GLuint reader = context_new_buffer(GL_COPY_WRITE_BUFFER, NULL, routes->bytes + 1);
    BaizeStatus status = BAIZE_OK;
    for (int turn = 0; status == BAIZE_OK && turn < TIMED_FILLS * ROUTE_COUNT; ++turn) {
        int route = turn % ROUTE_COUNT;
        if (!*trials[route].refusal) {
            status = time_fill(&routes[route], reader, &trials[route].ms, error);
        }
    }
    glDeleteBuffers(1, &reader);
    return status;
}

/* Opens, in `routes`, those that are needed to reach *sharing. Replaces SHARING_AUTO by a route. */
static BaizeStatus open_routes(VertexBuffer *routes, BaizeWorld *world, int *sharing,
                               BaizeError *error)
{
    VertexBuffer *copied = &routes[BAIZE_SHARING_COPY];
    TRY(open_route(copied, world, BAIZE_SHARING_COPY, error));
    TRY(vertex_buffer_fill(copied, error));
    RouteTrial trials[ROUTE_COUNT];
    for (int route = 0; route < ROUTE_COUNT; ++route) {
        trials[route] = (RouteTrial){.ms = INFINITY};
        BaizeError why;
        if (route == BAIZE_SHARING_COPY || (*sharing != SHARING_AUTO && *sharing != route) ||
            open_tested(&routes[route], world, (BaizeSharing)route, copied, &why) == BAIZE_OK) {
            continue;
        }
        if (*sharing != SHARING_AUTO) {
            return FAIL(error, why.status, "--sharing %s cannot be used: %s", SHARING_NAMES[route],
                        why.message);
        }
        snprintf(trials[route].refusal, sizeof trials[route].refusal, "%.199s", why.message);
    }
    if (*sharing == SHARING_AUTO) {
        TRY(time_routes(routes, trials, error));
        *sharing = (int)routes_fastest(trials);
        routes[*sharing].trials = routes_describe(trials);
    }
    return BAIZE_OK;
}

BaizeStatus vertex_buffer_open(VertexBuffer *vertex_buffer, BaizeWorld *world, int sharing,
                               BaizeError *error)
{
    VertexBuffer routes[ROUTE_COUNT] = {0};
    BaizeStatus status = open_routes(routes, world, &sharing, error);
    for (int route = 0; route < ROUTE_COUNT; ++route) {
        if (status == BAIZE_OK && route == sharing) {
            *vertex_buffer = routes[route];
        } else {
            vertex_buffer_close(&routes[route]);
        }
    }
    return status;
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
