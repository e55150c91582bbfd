#include "gl/headless.h"

#include <EGL/eglext.h>

#include "base/error.h"
#include "gl/context.h"

enum {
    MAX_DEVICES = 16
};

/* Sets *has_driver if the platform works at all. */
static bool try_platform(Headless *headless, EGLenum platform, void *native, bool *has_driver)
{
    static const EGLint core_3_3[] = {EGL_CONTEXT_MAJOR_VERSION,
                                      3,
                                      EGL_CONTEXT_MINOR_VERSION,
                                      3,
                                      EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                      EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    *has_driver = true;
    headless->display = display;
    if (eglBindAPI(EGL_OPENGL_API)) {
        headless->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    }
    if (headless->context &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
        return true;
    }
    headless_close(headless);
    return false;
}

BaizeStatus headless_open(Headless *headless, BaizeError *error)
{
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list_devices || !list_devices(MAX_DEVICES, devices, &count)) {
        count = 0;
    }
    /* Drivers list their GPUs before their software renderer. */
    bool has_driver = false;
    for (EGLint i = 0; i < count; ++i) {
        if (try_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[i], &has_driver)) {
            return BAIZE_OK;
        }
    }
    if (try_platform(headless, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, &has_driver)) {
        return BAIZE_OK;
    }
    return FAIL(error, BAIZE_NO_DEVICE, "the viewer needs OpenGL 3.3, and %s. " CONTEXT_ADVICE,
                has_driver ? "the EGL driver's is older" : "there is no EGL driver");
}

void headless_close(Headless *headless)
{
    if (headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
    }
    if (headless->display) {
        eglTerminate(headless->display);
    }
    *headless = (Headless){0};
}
