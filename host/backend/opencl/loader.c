#include "backend/opencl/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define LIBRARY "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define LIBRARY "libOpenCL.so.1"
#endif

OpenClFunctions opencl;

static char problem[400]; /* why loading failed, or "" */
static pid_t loading_process;

/* A function that the process already has comes first, as it would if the library were linked.
 * Oclgrind and tracing tools preload theirs. */
static void find(void *library, const char *name, void *member)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    function = function != NULL ? function : dlsym(library, name);
    if (function == NULL) {
        (void)snprintf(problem, sizeof problem, "%s lacks %s", LIBRARY, name);
    }
    memcpy(member, &function, sizeof function);
}

/* The library is never closed, since drivers keep threads running in it. */
static void load(void)
{
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        (void)snprintf(problem, sizeof problem, "%s", dlerror());
        return;
    }
#define FIND(name) find(library, #name, &opencl.name);
    OPENCL_FUNCTIONS(FIND)
    loading_process = getpid();
}

BaizeStatus opencl_load(BaizeError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (problem[0] != '\0') {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "OpenCL is not installed (%s). Install its loader (ocl-icd-libopencl1) and "
                    "your GPU's OpenCL driver, or use the cpu back end",
                    problem);
    }
    /* A driver's threads do not survive a fork, and the child would wait for them for ever. */
    if (getpid() != loading_process) {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "OpenCL does not work in a process that was forked after its parent loaded it. "
                    "Spawn the process instead, or use the cpu back end");
    }
    return BAIZE_OK;
}
