#include "backend/opencl/sharing.h"

#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>

/* From cl_APPLE_gl_sharing, which only Apple's headers have. */
#define CGL_SHARE_GROUP_APPLE 0x10000000

typedef struct OpenclTarget {
    BaizeSharing sharing;
    void *memory;
    size_t bytes;
    cl_mem buffer;
} OpenclTarget;

/* Check before using an extension: PoCL ends the process on a call to one that it lacks. */
static bool has_extension(cl_device_id device, const char *name)
{
    size_t size = 0;
    if (opencl.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size) != CL_SUCCESS) {
        return false;
    }
    char *names = calloc(size + 1, 1);
    bool found =
        names != NULL &&
        opencl.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, names, NULL) == CL_SUCCESS &&
        strstr(names, name) != NULL;
    free(names);
    return found;
}

/* Returns NULL if it made the context, else why not. */
static const char *create_shared_context(OpenclBackend *cl, const BaizeWorldDef *def)
{
    static const struct {
        const char *extension;
        cl_context_properties context;
        cl_context_properties display; /* 0 ends the list */
    } systems[] = {
        [BAIZE_GL_GLX] = {"cl_khr_gl_sharing", CL_GL_CONTEXT_KHR, CL_GLX_DISPLAY_KHR},
        [BAIZE_GL_EGL] = {"cl_khr_gl_sharing", CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR},
        [BAIZE_GL_WGL] = {"cl_khr_gl_sharing", CL_GL_CONTEXT_KHR, CL_WGL_HDC_KHR},
        [BAIZE_GL_CGL] = {"cl_APPLE_gl_sharing", CGL_SHARE_GROUP_APPLE, 0},
    };
    if (systems[def->gl_system].extension == NULL) {
        return "the world was made without an OpenGL context";
    }
    if (!has_extension(cl->device->id, systems[def->gl_system].extension)) {
        return "the OpenCL device has no cl_khr_gl_sharing";
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)cl->device->platform,
                                                systems[def->gl_system].context,
                                                (cl_context_properties)def->gl_context,
                                                systems[def->gl_system].display,
                                                (cl_context_properties)def->gl_display,
                                                0};
    cl->context = opencl.clCreateContext(properties, 1, &cl->device->id, NULL, NULL, NULL);
    return cl->context != NULL
               ? NULL
               : "the OpenCL driver refused the OpenGL context, which may be on another GPU";
}

BaizeStatus sharing_create_context(OpenclBackend *cl, const BaizeWorldDef *def, BaizeError *error)
{
    cl->base.no_gl_reason = create_shared_context(cl, def);
    if (cl->context != NULL) {
        return BAIZE_OK;
    }
    cl_int code = CL_SUCCESS;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)cl->device->platform, 0};
    cl->context = opencl.clCreateContext(properties, 1, &cl->device->id, NULL, NULL, &code);
    return cl_check(code, "clCreateContext", error);
}

BaizeStatus sharing_target_create(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                  Target **target, BaizeError *error)
{
    cl_context context = ((OpenclBackend *)backend)->context;
    OpenclTarget *made = malloc(sizeof *made);
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    *made = (OpenclTarget){def->sharing, def->memory, bytes, NULL};
    *target = (Target *)made;
    cl_int code = CL_SUCCESS;
    if (def->sharing != BAIZE_SHARING_GL) {
        bool mapped = def->sharing == BAIZE_SHARING_MAPPED;
        made->buffer =
            opencl.clCreateBuffer(context, CL_MEM_WRITE_ONLY | (mapped ? CL_MEM_USE_HOST_PTR : 0),
                                  bytes, mapped ? def->memory : NULL, &code);
        return cl_check(code, "clCreateBuffer", error);
    }
    made->buffer = opencl.clCreateFromGLBuffer(context, CL_MEM_WRITE_ONLY, def->gl_buffer, &code);
    TRY(cl_check(code, "clCreateFromGLBuffer", error));
    size_t capacity = 0;
    CL_TRY(clGetMemObjectInfo, (made->buffer, CL_MEM_SIZE, sizeof capacity, &capacity, NULL),
           error);
    return capacity >= bytes
               ? BAIZE_OK
               : FAIL(error, BAIZE_INVALID_ARGUMENT,
                      "the OpenGL buffer has %zu bytes, and needs %zu", capacity, bytes);
}

/* Queues the commands that make the kernel's output visible to the viewer. */
static BaizeStatus return_to_reader(cl_command_queue queue, const OpenclTarget *target,
                                    BaizeError *error)
{
    if (target->sharing == BAIZE_SHARING_GL) {
        CL_TRY(clEnqueueReleaseGLObjects, (queue, 1, &target->buffer, 0, NULL, NULL), error);
    } else if (target->sharing == BAIZE_SHARING_COPY) {
        CL_TRY(clEnqueueReadBuffer,
               (queue, target->buffer, CL_FALSE, 0, target->bytes, target->memory, 0, NULL, NULL),
               error);
    } else {
        /* A driver may work on its own copy of the host's memory; mapping brings that back. */
        cl_int code = CL_SUCCESS;
        void *data = opencl.clEnqueueMapBuffer(queue, target->buffer, CL_TRUE, CL_MAP_READ, 0,
                                               target->bytes, 0, NULL, NULL, &code);
        TRY(cl_check(code, "clEnqueueMapBuffer", error));
        CL_TRY(clEnqueueUnmapMemObject, (queue, target->buffer, data, 0, NULL, NULL), error);
    }
    return BAIZE_OK;
}

BaizeStatus sharing_target_fill(Backend *backend, Target *any_target, const Pass *pass, Work work,
                                BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    const OpenclTarget *target = (OpenclTarget *)any_target;
    TRY(opencl_bind(&cl->kernels[pass->kernel], BUFFER_drawn, &target->buffer, error));
    if (target->sharing == BAIZE_SHARING_GL) {
        CL_TRY(clEnqueueAcquireGLObjects, (cl->queue, 1, &target->buffer, 0, NULL, NULL), error);
    }
    BaizeStatus launched = backend->ops->launch(backend, pass, work, error);
    /* OpenGL gets its buffer back even if the launch failed. */
    BaizeStatus returned = return_to_reader(cl->queue, target, launched == BAIZE_OK ? error : NULL);
    TRY(launched);
    TRY(returned);
    CL_TRY(clFinish, (cl->queue), error);
    return BAIZE_OK;
}

void sharing_target_destroy(Target *any_target)
{
    OpenclTarget *target = (OpenclTarget *)any_target;
    if (target->buffer != NULL) {
        opencl.clReleaseMemObject(target->buffer);
    }
    free(target);
}
