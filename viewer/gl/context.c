#include "gl/context.h"

#include <EGL/egl.h>
#ifdef __APPLE__
#include <OpenGL/OpenGL.h>
#endif

#include "base/error.h"

#ifndef __APPLE__
/* Calls a window system's getter by name, which spares the build that system's headers. */
static void *ask(GLADloadfunc load, const char *name)
{
    void *(*getter)(void) = (void *(*)(void))load(name);
    return getter ? getter() : NULL;
}
#endif

/* The WGL and CGL branches follow the specifications, and are untested. */
static void describe(GLADloadfunc load, BaizeWorldDef *def)
{
    if (eglGetCurrentContext() != EGL_NO_CONTEXT) {
        def->gl_system = BAIZE_GL_EGL;
        def->gl_context = eglGetCurrentContext();
        def->gl_display = eglGetCurrentDisplay();
        return;
    }
#if defined(_WIN32)
    def->gl_system = BAIZE_GL_WGL;
    def->gl_context = ask(load, "wglGetCurrentContext");
    def->gl_display = ask(load, "wglGetCurrentDC");
#elif defined(__APPLE__)
    (void)load;
    def->gl_system = BAIZE_GL_CGL;
    def->gl_context = CGLGetShareGroup(CGLGetCurrentContext());
#else
    def->gl_system = BAIZE_GL_GLX;
    def->gl_context = ask(load, "glXGetCurrentContext");
    def->gl_display = ask(load, "glXGetCurrentDisplay");
#endif
    if (!def->gl_context) {
        def->gl_system = BAIZE_GL_NONE;
    }
}

BaizeStatus context_adopt(GLADloadfunc load, BaizeWorldDef *worlds, uint32_t world_count,
                          BaizeError *error)
{
    int version = gladLoadGL(load);
    if (!GLAD_GL_VERSION_3_3) {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "the viewer needs OpenGL 3.3, and the driver has %d.%d. " CONTEXT_ADVICE,
                    GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    }
    for (uint32_t w = 0; w < world_count; ++w) {
        describe(load, &worlds[w]);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return BAIZE_OK;
}

BaizeStatus context_check(const char *doing, BaizeError *error)
{
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "OpenGL ran out of memory while %s", doing);
    }
    if (code != GL_NO_ERROR) {
        return FAIL(error, BAIZE_DEVICE_FAILED, "OpenGL gave error 0x%04X while %s", code, doing);
    }
    return BAIZE_OK;
}

GLint context_limit(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLuint context_new_array(void)
{
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

GLuint context_new_buffer(GLenum target, const void *data, size_t bytes)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return buffer;
}
