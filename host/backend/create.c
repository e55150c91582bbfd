#include "backend/create.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/opencl/opencl.h"
#include "backend/opencl/state.h"
#include "backend/self_test.h"
#include "base/system.h"

const char *baize_backend_name(BaizeBackend backend)
{
    static const char *const names[] = {"auto", "opencl", "cpu", "reference"};
    return (unsigned)backend <= BAIZE_BACKEND_REFERENCE ? names[backend] : NULL;
}

static BaizeStatus adopt(BaizeWorldDef *def, const BaizeWorldDef *given, BaizeError *error)
{
    *def = (BaizeWorldDef)BAIZE_WORLD_DEF_INIT;
    TRY(def_adopt(def, given, "BaizeWorldDef", error));
    if (baize_backend_name(def->backend) == NULL || (unsigned)def->shape > BAIZE_KERNEL_SHAPE_GPU ||
        (unsigned)def->gl_system > BAIZE_GL_CGL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "back end %d, kernel shape %d or OpenGL system %d does not exist", def->backend,
                    def->shape, def->gl_system);
    }
    return BAIZE_OK;
}

/* `device` counts only for OpenCL. On failure, *backend is NULL. */
static BaizeStatus open_backend(BaizeWorldDef def, BaizeBackend kind, uint32_t device,
                                Backend **backend, BaizeError *error)
{
    def.backend = kind;
    BaizeStatus status = kind == BAIZE_BACKEND_OPENCL
                             ? opencl_backend_create(&def, device, backend, error)
                             : cpu_backend_create(&def, backend, error);
    if (status == BAIZE_OK &&
        ((*backend)->device == NULL || (*backend)->driver == NULL || (*backend)->layout == NULL)) {
        status = FAIL_MEMORY(error);
    }
    if (status != BAIZE_OK) {
        backend_destroy(*backend);
        *backend = NULL;
    }
    return status;
}

/* For a fused kernel with as many buffers as any program has, if pointers have 64 bits. */
static uint32_t most_argument_bytes(void)
{
    size_t most = 0;
    for (ProgramId program = 0; program < PROGRAM_COUNT; ++program) {
        size_t count = 0;
        while (PROGRAM_INFO[program].buffers[count] != BUFFER_COUNT) {
            ++count;
        }
        most = count > most ? count : most;
    }
    return (uint32_t)(sizeof(cl_int8) + (TICKETS_ARGUMENT + most) * sizeof(cl_ulong));
}

/* Records the result. Returns the back end that ran the test if the device passed, else NULL. */
static Backend *test_device(const BaizeWorldDef *def, uint32_t number, Candidate *device)
{
    Backend *backend = NULL;
    BaizeError why;
    uint32_t traits = 0;
    if (open_backend(*def, BAIZE_BACKEND_OPENCL, number, &backend, &why) != BAIZE_OK ||
        self_test_run(backend, &traits, &why) != BAIZE_OK) {
        device->self_test = SELF_TEST_BROKEN;
        snprintf(device->failure, sizeof device->failure, "%.*s", (int)strcspn(why.message, "\n"),
                 why.message);
    } else if ((traits & BAIZE_TRAIT_SAME_BITS) == 0) {
        device->self_test = SELF_TEST_INEXACT;
    } else {
        device->self_test = SELF_TEST_EXACT;
        return backend;
    }
    backend_destroy(backend);
    return NULL;
}

/* Only devices that are about to be chosen are tested. *tested is the back end of the last to be
 * tested, if it passed. */
static BaizeStatus choose_from_list(const BaizeWorldDef *def, const BaizeDeviceList *list,
                                    ChoiceRequest request, BaizeBackendChoice *choice,
                                    Backend **tested, BaizeError *error)
{
    while (baize_device_list_get(list, request.device_count) != NULL) {
        ++request.device_count;
    }
    Candidate *devices = calloc((size_t)request.device_count + 1, sizeof *devices);
    if (devices == NULL) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < request.device_count; ++i) {
        devices[i].info = *baize_device_list_get(list, i);
    }
    request.devices = devices;
    int next = -1;
    BaizeStatus status = choice_make(&request, choice, &next, error);
    while (status == BAIZE_OK && next >= 0) {
        backend_destroy(*tested);
        *tested = test_device(def, (uint32_t)next, &devices[next]);
        status = choice_make(&request, choice, &next, error);
    }
    free(devices);
    return status;
}

/* The caller destroys or uses *tested, which starts as NULL. */
static BaizeStatus choose(const BaizeWorldDef *def, const Workload *workload, uint32_t most_devices,
                          BaizeBackendChoice *choice, Backend **tested, BaizeError *error)
{
    *choice = (BaizeBackendChoice){.size = sizeof *choice, .backend = def->backend};
    if (def->backend == BAIZE_BACKEND_CPU || def->backend == BAIZE_BACKEND_REFERENCE) {
        return BAIZE_OK;
    }
    uint32_t threads = def->threads > 0 ? def->threads : system_cores();
    const ChoiceRequest request = {
        .name = def->device,
        .gain = workload != NULL ? choice_gain_from_gpu(workload, threads) : INFINITY,
        .may_use_cpu = def->backend == BAIZE_BACKEND_AUTO && def->device == NULL,
        .workload = workload != NULL ? *workload : (Workload){0},
        .argument_bytes = most_argument_bytes(),
        .most_devices = most_devices};
    /* This comes before any OpenCL call, since loading a driver can take most of a second. */
    if (request.may_use_cpu && request.gain < 1) {
        choice->backend = BAIZE_BACKEND_CPU;
        strcpy(choice->reason, "the scene is too small to gain from a GPU");
        return BAIZE_OK;
    }
    BaizeDeviceList *list = NULL;
    BaizeError why;
    BaizeStatus status = baize_device_list_create(&list, &why);
    if (status != BAIZE_OK && !(status == BAIZE_NO_DEVICE && request.may_use_cpu)) {
        return FAIL(error, status, "%s", why.message);
    }
    status = choose_from_list(def, list, request, choice, tested, error);
    baize_device_list_destroy(list);
    return status;
}

BaizeStatus backend_choose(const BaizeWorldDef *given, const Workload *workload,
                           uint32_t most_devices, BaizeBackendChoice *choice, BaizeError *error)
{
    BaizeWorldDef def;
    TRY(adopt(&def, given, error));
    Backend *tested = NULL;
    BaizeStatus status = choose(&def, workload, most_devices, choice, &tested, error);
    backend_destroy(tested);
    return status;
}

BaizeStatus backend_create(const BaizeWorldDef *given, const Workload *workload, Backend **backend,
                           BaizeBackendChoice *choice, BaizeError *error)
{
    *backend = NULL;
    BaizeWorldDef def;
    TRY(adopt(&def, given, error));
    BaizeBackendChoice unwanted;
    choice = choice != NULL ? choice : &unwanted;
    /* A device that passes its test is the choice, so the world takes over its context: a second
     * would cost far more than the test. */
    TRY(choose(&def, workload, 1, choice, backend, error));
    return *backend != NULL
               ? BAIZE_OK
               : open_backend(def, choice->backend, choice->devices[0], backend, error);
}

BaizeStatus baize_backend_self_test(const BaizeWorldDef *def, uint32_t *traits, BaizeError *error)
{
    Backend *backend = NULL;
    TRY(backend_create(def, NULL, &backend, NULL, error));
    BaizeStatus status = self_test_run(backend, traits, error);
    backend_destroy(backend);
    return status;
}
