/* An OpenCL loader layer (OPENCL_LAYERS=this.so) that gives any device cl_khr_gl_sharing for
 * buffers, by copying, and ends the process with status 70 when a rule of the extension is broken.
 *
 * A shared buffer goes round three owners, and only OpenGL's may be drawn or read:
 *
 *   OpenGL --glFinish, acquire--> OpenCL --release--> in transit --clFinish--> OpenGL
 *
 * BAIZE_LAYER_FAULT spoils one thing, to show that the layer or the viewer notices:
 *   acquire, release, clFinish, glFinish   that call is lost, once something has been drawn
 *   context                                the driver refuses to share with the OpenGL context
 *   silence                                every call succeeds, but no data reaches OpenGL
 *   slow                                   each hand-over takes 50 ms longer
 *
 * It reaches OpenGL, and overhears the viewer's use of it, through the viewer's glad pointers. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <glad/gl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define EXTENSION " cl_khr_gl_sharing"

enum {
    RULE_BROKEN = 70,
    MAX_SHARED = 16
};

typedef enum Owner {
    OWNER_OPENGL,
    OWNER_OPENCL,
    OWNER_TRANSIT
} Owner;

typedef struct Shared {
    cl_mem memory; /* NULL in a free slot */
    size_t bytes;
    GLuint buffer;
    Owner owner;
    cl_command_queue queue; /* that released it */
    cl_kernel kernel;       /* that has it as an argument */
    cl_uint argument;
} Shared;

static const cl_icd_dispatch *driver;

/* Only the thread with the OpenGL context changes hands, but any may launch a kernel. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Shared shared[MAX_SHARED];

/* As last given to clCreateContext. */
static struct {
    cl_context context;
    cl_context_properties gl_context;
    cl_context_properties display_key;
    cl_context_properties display;
} promised[MAX_SHARED];
static int promise_count;

static bool gl_has_work;
static bool has_drawn;
static int hand_overs;

static struct {
    PFNGLFINISHPROC finish;
    PFNGLDRAWARRAYSPROC draw_arrays;
    PFNGLDRAWELEMENTSPROC draw_elements;
    PFNGLBUFFERSUBDATAPROC write;
    PFNGLGETBUFFERSUBDATAPROC read;
} real;

static void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "sharing layer: %s\n", otherwise);
        _exit(RULE_BROKEN);
    }
}

static bool has_fault(const char *name)
{
    const char *fault = getenv("BAIZE_LAYER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static bool is_lost(const char *call)
{
    return has_fault(call) && has_drawn;
}

/* With the mutex held. */
static Shared *find(cl_mem memory)
{
    for (Shared *item = shared; item < shared + MAX_SHARED; ++item) {
        if (item->memory == memory) {
            return item;
        }
    }
    return NULL;
}

/* OpenGL's side */

static void note_gl_use(void)
{
    pthread_mutex_lock(&mutex);
    for (Shared *item = shared; item < shared + MAX_SHARED; ++item) {
        require(item->owner != OWNER_OPENCL, "OpenGL used a buffer that was not released");
        require(item->owner != OWNER_TRANSIT, "OpenGL used a buffer before clFinish");
    }
    pthread_mutex_unlock(&mutex);
    gl_has_work = true;
}

static void on_gl_finish(void)
{
    gl_has_work = gl_has_work && is_lost("glFinish");
    real.finish();
}

static void on_draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    note_gl_use();
    real.draw_arrays(mode, first, count);
}

static void on_draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    note_gl_use();
    has_drawn = true;
    real.draw_elements(mode, count, type, indices);
}

static void on_gl_write(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    note_gl_use();
    real.write(target, offset, size, data);
}

static void on_gl_read(GLenum target, GLintptr offset, GLsizeiptr size, void *data)
{
    note_gl_use();
    real.read(target, offset, size, data);
}

static void report(void)
{
    fprintf(stderr, "sharing layer: %d hand-overs\n", hand_overs);
}

static void overhear_gl(void)
{
    if (real.finish) {
        return;
    }
    real.finish = glFinish;
    real.draw_arrays = glDrawArrays;
    real.draw_elements = glDrawElements;
    real.write = glBufferSubData;
    real.read = glGetBufferSubData;
    glFinish = on_gl_finish;
    glDrawArrays = on_draw_arrays;
    glDrawElements = on_draw_elements;
    glBufferSubData = on_gl_write;
    glGetBufferSubData = on_gl_read;
    require(atexit(report) == 0, "cannot report at exit");
}

static cl_context_properties current(const char *library, const char *getter)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void *(*get)(void) = handle ? (void *(*)(void))dlsym(handle, getter) : NULL;
    return get ? (cl_context_properties)get() : 0;
}

/* With the mutex held. */
static void require_promised_context(cl_context context)
{
    int i = promise_count - 1;
    while (i >= 0 && promised[i].context != context) {
        --i;
    }
    require(i >= 0, "the OpenCL context was made without an OpenGL one");
    bool is_egl = promised[i].display_key == CL_EGL_DISPLAY_KHR;
    const char *library = is_egl ? "libEGL.so.1" : "libGLX.so.0";
    require(promised[i].gl_context ==
                    current(library, is_egl ? "eglGetCurrentContext" : "glXGetCurrentContext") &&
                promised[i].display ==
                    current(library, is_egl ? "eglGetCurrentDisplay" : "glXGetCurrentDisplay"),
            "the OpenCL context was made with other handles than the current OpenGL context's");
}

/* OpenCL's side */

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size)
{
    if (name != CL_DEVICE_EXTENSIONS) {
        return driver->clGetDeviceInfo(device, name, capacity, value, size);
    }
    size_t own = 0;
    cl_int code = driver->clGetDeviceInfo(device, name, capacity, value, &own);
    if (size) {
        *size = own + strlen(EXTENSION);
    }
    if (code != CL_SUCCESS || !value) {
        return code;
    }
    if (capacity < own + strlen(EXTENSION)) {
        return CL_INVALID_VALUE;
    }
    memcpy((char *)value + strlen(value), EXTENSION, sizeof EXTENSION);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *code)
{
    cl_context_properties kept[] = {CL_CONTEXT_PLATFORM, 0, 0};
    cl_context_properties gl_context = 0;
    cl_context_properties display[2] = {0, 0};
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM) {
            kept[1] = properties[1];
        } else if (properties[0] == CL_GL_CONTEXT_KHR) {
            gl_context = properties[1];
        } else {
            require(properties[0] == CL_GLX_DISPLAY_KHR || properties[0] == CL_EGL_DISPLAY_KHR,
                    "a context property is not for this system");
            memcpy(display, properties, sizeof display);
        }
    }
    require(!gl_context == !display[1], "an OpenGL context and its display go together");
    if (gl_context && has_fault("context")) {
        if (code) {
            *code = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
        }
        return NULL;
    }
    cl_context context =
        driver->clCreateContext(kept[1] ? kept : NULL, count, devices, notify, data, code);
    if (gl_context) {
        pthread_mutex_lock(&mutex);
        require(promise_count < MAX_SHARED, "too many contexts");
        promised[promise_count].context = context;
        promised[promise_count].gl_context = gl_context;
        promised[promise_count].display_key = display[0];
        promised[promise_count++].display = display[1];
        pthread_mutex_unlock(&mutex);
    }
    return context;
}

static cl_mem create_from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                    cl_int *code)
{
    pthread_mutex_lock(&mutex);
    require_promised_context(context);
    overhear_gl();
    require(glIsBuffer(buffer), "that is no OpenGL buffer");
    GLint bytes = 0;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &bytes);
    Shared *item = find(NULL);
    require(item != NULL, "too many shared buffers");
    cl_mem memory = driver->clCreateBuffer(context, flags, (size_t)bytes, NULL, code);
    *item = (Shared){.memory = memory, .buffer = buffer, .bytes = (size_t)bytes};
    pthread_mutex_unlock(&mutex);
    return memory;
}

static cl_int release_memory(cl_mem memory)
{
    pthread_mutex_lock(&mutex);
    Shared *item = memory ? find(memory) : NULL;
    if (item) {
        require(item->owner == OWNER_OPENGL, "a buffer was destroyed before it was handed back");
        require(glIsBuffer(item->buffer), "the OpenGL buffer was deleted first");
        *item = (Shared){0};
    }
    pthread_mutex_unlock(&mutex);
    return driver->clReleaseMemObject(memory);
}

static void pass_on(cl_command_queue queue, cl_uint count, const cl_mem *objects, Owner from,
                    const char *otherwise)
{
    pthread_mutex_lock(&mutex);
    for (cl_uint i = 0; i < count; ++i) {
        Shared *item = find(objects[i]);
        require(item && item->owner == from, otherwise);
        item->owner = from + 1;
        item->queue = queue;
    }
    pthread_mutex_unlock(&mutex);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint waits,
                      const cl_event *wait_list, cl_event *event)
{
    if (!is_lost("acquire")) {
        require(!gl_has_work, "a buffer was acquired before glFinish");
        pass_on(queue, count, objects, OWNER_OPENGL, "a buffer was acquired twice");
    }
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint waits,
                      const cl_event *wait_list, cl_event *event)
{
    if (!is_lost("release")) {
        pass_on(queue, count, objects, OWNER_OPENCL, "a buffer was released but not acquired");
    }
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

static void hand_over(Shared *item)
{
    void *bytes = malloc(item->bytes);
    require(bytes && driver->clEnqueueReadBuffer(item->queue, item->memory, CL_TRUE, 0, item->bytes,
                                                 bytes, 0, NULL, NULL) == CL_SUCCESS,
            "cannot read a shared buffer");
    if (!has_fault("silence")) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, item->buffer);
        real.write(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)item->bytes, bytes);
    }
    if (has_fault("slow")) {
        usleep(50000);
    }
    free(bytes);
    item->owner = OWNER_OPENGL;
    ++hand_overs;
}

static cl_int finish(cl_command_queue queue)
{
    pthread_mutex_lock(&mutex);
    for (Shared *item = shared; item < shared + MAX_SHARED; ++item) {
        if (item->owner == OWNER_TRANSIT && item->queue == queue && !is_lost("clFinish")) {
            hand_over(item);
        }
    }
    pthread_mutex_unlock(&mutex);
    return driver->clFinish(queue);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    pthread_mutex_lock(&mutex);
    for (Shared *item = shared; item < shared + MAX_SHARED; ++item) {
        if (item->memory && value && size == sizeof(cl_mem) &&
            !memcmp(value, &item->memory, size)) {
            item->kernel = kernel;
            item->argument = index;
        } else if (item->kernel == kernel && item->argument == index) {
            item->kernel = NULL;
        }
    }
    pthread_mutex_unlock(&mutex);
    return driver->clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *all, const size_t *group, cl_uint waits,
                     const cl_event *wait_list, cl_event *event)
{
    pthread_mutex_lock(&mutex);
    for (Shared *item = shared; item < shared + MAX_SHARED; ++item) {
        require(item->kernel != kernel || item->owner == OWNER_OPENCL,
                "a kernel was given a buffer that was not acquired");
    }
    pthread_mutex_unlock(&mutex);
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, all, group, waits,
                                          wait_list, event);
}

/* The loader's entry point. The parameters have the names that cl_layer.h gives them. */

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch own = {.clGetDeviceInfo = get_device_info,
                                        .clCreateContext = create_context,
                                        .clCreateFromGLBuffer = create_from_gl_buffer,
                                        .clReleaseMemObject = release_memory,
                                        .clEnqueueAcquireGLObjects = acquire,
                                        .clEnqueueReleaseGLObjects = release,
                                        .clFinish = finish,
                                        .clSetKernelArg = set_argument,
                                        .clEnqueueNDRangeKernel = launch};
    cl_uint own_entries = sizeof own / sizeof(void *);
    driver = target_dispatch;
    *num_entries_ret = num_entries < own_entries ? num_entries : own_entries;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
