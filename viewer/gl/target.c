#include "gl/target.h"

#include <stdlib.h>

#include "cli/common/status.h"

enum {
    SAMPLES = 4 /* OpenGL 3.3 promises this many */
};

static BaizeStatus shape(Framebuffer *framebuffer, Size size, GLsizei samples, BaizeError *error)
{
    static const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT24};
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    if (!framebuffer->id) {
        glGenFramebuffers(1, &framebuffer->id);
        glGenRenderbuffers(2, framebuffer->color_and_depth);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer->id);
    for (int i = 0; i < 2; ++i) {
        GLuint buffer = framebuffer->color_and_depth[i];
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, formats[i], size.width,
                                         size.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, buffer);
    }
    TRY(context_check("making room for the picture", error));
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return FAIL(error, BAIZE_DEVICE_FAILED, "OpenGL cannot draw a picture of %dx%d", size.width,
                    size.height);
    }
    return BAIZE_OK;
}

BaizeStatus target_resize(Target *target, Size size, BaizeError *error)
{
    if (size.width == target->size.width && size.height == target->size.height) {
        return BAIZE_OK;
    }
    GLint maximum = context_limit(GL_MAX_RENDERBUFFER_SIZE);
    if (size.width > maximum || size.height > maximum) {
        return FAIL_USAGE(error, "the picture is %dx%d, and this OpenGL driver can draw %dx%d",
                          size.width, size.height, maximum, maximum);
    }
    TRY(shape(&target->fine, size, SAMPLES, error));
    TRY(shape(&target->draft, size, 0, error));
    TRY(shape(&target->finished, size, 0, error));
    target->size = size;
    return BAIZE_OK;
}

void target_copy(const Target *target, GLuint from, GLuint to)
{
    Size size = target->size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

BaizeStatus target_read(const Target *target, unsigned char **pixels, BaizeError *error)
{
    Size size = target->size;
    *pixels = malloc(3 * (size_t)size.width * (size_t)size.height);
    if (!*pixels) {
        return FAIL_MEMORY(error);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->finished.id);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, *pixels);
    return context_check("reading the picture", error);
}
