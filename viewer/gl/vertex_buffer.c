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
static BaizeStatus make_buffer(Feed *feed, uint32_t vertex_count, void **mapped, BaizeError *error)
{
    feed->bytes = vertex_count * sizeof(BaizeDisplayVertex);
    size_t maximum = (size_t)context_limit(GL_MAX_TEXTURE_BUFFER_SIZE) * TEXEL_BYTES;
    if (feed->bytes > maximum) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the scene has %u particles, and this OpenGL driver can show %zu", vertex_count,
                    maximum / sizeof(BaizeDisplayVertex));
    }
    /* A scene may have no cloth, and a buffer may not be empty. */
    GLsizeiptr size = (GLsizeiptr)(vertex_count ? feed->bytes : TEXEL_BYTES);
    glGenBuffers(1, &feed->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, feed->buffer);
    if (feed->sharing != BAIZE_SHARING_MAPPED) {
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
    glGenTextures(1, &feed->texture);
    programs_bind_texture(UNIT_VERTICES, GL_TEXTURE_BUFFER, feed->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32F, feed->buffer);
    return context_check("making the vertex buffer", error);
}

BaizeStatus feed_open_plain(Feed *feed, uint32_t vertex_count, BaizeError *error)
{
    feed->sharing = BAIZE_SHARING_COPY;
    void *mapped = NULL;
    return make_buffer(feed, vertex_count, &mapped, error);
}

void feed_write(const Feed *feed, const BaizeDisplayVertex *vertices)
{
    glBindBuffer(GL_TEXTURE_BUFFER, feed->buffer);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)feed->bytes, vertices);
}

void feed_read(const Feed *feed, uint32_t first, uint32_t count, BaizeDisplayVertex *vertices)
{
    glBindBuffer(GL_TEXTURE_BUFFER, feed->buffer);
    glGetBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(first * sizeof *vertices),
                       (GLsizeiptr)(count * sizeof *vertices), vertices);
}

BaizeStatus feed_fill(Feed *feed, BaizeError *error)
{
    if (feed->sharing != BAIZE_SHARING_COPY) {
        glFinish(); /* Without cl_khr_gl_event, nothing weaker orders the two APIs. */
    }
    TRY(baize_display_fill(feed->display, error));
    if (feed->sharing == BAIZE_SHARING_COPY) {
        feed_write(feed, feed->staging);
    }
    return BAIZE_OK;
}

static BaizeStatus open_route(Feed *feed, BaizeWorld *world, BaizeSharing sharing,
                              BaizeError *error)
{
    BaizeDisplayDef def = BAIZE_DISPLAY_DEF_INIT;
    def.sharing = feed->sharing = sharing;
    TRY(make_buffer(feed, baize_world_info(world)->display_count, &def.memory, error));
    def.gl_buffer = feed->buffer;
    if (sharing == BAIZE_SHARING_COPY) {
        def.memory = feed->staging = malloc(feed->bytes + 1);
        if (!def.memory) {
            return FAIL_MEMORY(error);
        }
    }
    glFinish();
    return baize_display_create(world, &def, &feed->display, error);
}

/* Drivers offer sharing that then does nothing, so a route must give what a plain copy gave.
 * `room` is as large as the buffer. */
static BaizeStatus self_test(Feed *feed, const void *expected, void *room, BaizeError *error)
{
    /* A new buffer may hold the right vertices by chance, from the one before it. */
    memset(room, 0xFF, feed->bytes);
    feed_write(feed, room);
    TRY(feed_fill(feed, error));
    feed_read(feed, 0, (uint32_t)(feed->bytes / sizeof(BaizeDisplayVertex)), room);
    return memcmp(room, expected, feed->bytes) == 0
               ? BAIZE_OK
               : FAIL(error, BAIZE_DEVICE_FAILED,
                      "in the self-test, OpenGL did not get what the kernel wrote");
}

/* Replaces a filled feed of the copy route with one of a better route, if that works. */
static BaizeStatus upgrade(Feed *feed, BaizeWorld *world, BaizeSharing sharing, BaizeError *error)
{
    Feed better = {0};
    void *room = malloc(feed->bytes + 1);
    BaizeStatus status = room ? open_route(&better, world, sharing, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = self_test(&better, feed->staging, room, error);
    }
    free(room);
    if (status != BAIZE_OK) {
        feed_close(&better);
        return status;
    }
    memcpy(better.refusals, feed->refusals, sizeof better.refusals);
    feed_close(feed);
    *feed = better;
    return BAIZE_OK;
}

BaizeStatus feed_open(Feed *feed, BaizeWorld *world, int sharing, BaizeError *error)
{
    TRY(open_route(feed, world, BAIZE_SHARING_COPY, error));
    TRY(feed_fill(feed, error));
    for (BaizeSharing route = BAIZE_SHARING_GL; route > BAIZE_SHARING_COPY; --route) {
        if (sharing != SHARING_AUTO && sharing != (int)route) {
            continue;
        }
        BaizeError why;
        if (upgrade(feed, world, route, &why) == BAIZE_OK) {
            break;
        }
        if (sharing != SHARING_AUTO) {
            return FAIL(error, why.status, "--sharing %s cannot be used: %s", SHARING_NAMES[route],
                        why.message);
        }
        size_t used = strlen(feed->refusals);
        snprintf(feed->refusals + used, sizeof feed->refusals - used, "; not %s, because %.200s",
                 SHARING_NAMES[route], why.message);
    }
    return BAIZE_OK;
}

void feed_detach(Feed *feed)
{
    baize_display_destroy(feed->display);
    feed->display = NULL;
}

void feed_close(Feed *feed)
{
    feed_detach(feed);
    if (feed->buffer) {
        glDeleteTextures(1, &feed->texture);
        glDeleteBuffers(1, &feed->buffer);
    }
    free(feed->staging);
    *feed = (Feed){0};
}
