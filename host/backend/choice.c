#include "backend/choice.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/kernels.h"
#include "base/array.h"
#include "base/text.h"

/* A substep on a GPU takes at least the time of its launches and barriers, however small the scene.
 * The CPU does LEAST_WORK in that time, and WORK_PER_THREAD more for each thread. The unit of work
 * is a particle that collides with no mesh. docs/performance.md has the times. */
#define LEAST_WORK 12288
#define WORK_PER_THREAD 1536
#define MOST_USEFUL_THREADS 8 /* A scene of that size keeps no more busy. */
#define COLLIDING_PARTICLE_WORK 8
#define BALL_WORK 4
/* A scene with this few balls is one work-item's, so only a large batch of them fills a GPU. */
#define TABLE_BALLS 32
#define TABLE_BALL_WORK 1

double choice_gain_from_gpu(const Workload *workload, uint32_t threads)
{
    bool has_tables = workload->balls <= TABLE_BALLS * workload->scenes;
    uint64_t work = workload->particles - workload->colliding_particles +
                    workload->colliding_particles * COLLIDING_PARTICLE_WORK +
                    workload->balls * (has_tables ? TABLE_BALL_WORK : BALL_WORK);
    uint64_t useful_threads = threads < MOST_USEFUL_THREADS ? threads : MOST_USEFUL_THREADS;
    return (double)work / (double)(LEAST_WORK + WORK_PER_THREAD * useful_threads);
}

#define LEAST_OPENCL_VERSION 120
#define LEAST_LOCAL_BYTES (GPU_WINDOW_REALS * sizeof(float))
#define LEAST_GROUP_ITEMS 64
/* A workload's memory is a lower bound. Cloth with contact starts at up to twice that, and its
 * pairs grow as it folds. */
#define MEMORY_MARGIN 3

/* A GPU that is integrated, or that needs a launch for each pass, must have this much more work. */
#define SLOW_START_GAIN 3

#define NVIDIA_VENDOR_ID 0x10DE
#define INTEL_VENDOR_ID 0x8086
/* Intel's GPUs count execution units. About this many match another vendor's compute unit. */
#define INTEL_UNITS_PER_UNIT 16

typedef enum Fitness {
    FITNESS_UNABLE, /* A launch would fail. */
    FITNESS_POOR,   /* It may run, but its memory or its arithmetic is in doubt. */
    FITNESS_GOOD
} Fitness;

typedef struct Verdict {
    Fitness fitness;
    char fault[192]; /* completes "the device ..." */
} Verdict;

static PRINTF_LIKE(2, 3) Verdict verdict(Fitness fitness, const char *format, ...)
{
    Verdict result = {.fitness = fitness};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.fault, sizeof result.fault, format, arguments);
    va_end(arguments);
    return result;
}

static Verdict judge_abilities(const BaizeDeviceInfo *info, uint32_t argument_bytes)
{
    if (info->opencl_version < LEAST_OPENCL_VERSION) {
        return verdict(FITNESS_UNABLE, "has OpenCL %u.%u, and baize needs 1.2",
                       info->opencl_version / 100, info->opencl_version / 10 % 10);
    }
    if (!info->is_available) {
        return verdict(FITNESS_UNABLE, "is marked unavailable by its driver");
    }
    if (!info->has_compiler) {
        return verdict(FITNESS_UNABLE, "has no OpenCL C compiler");
    }
    const struct {
        const char *what;
        unsigned long long limit;
        unsigned long long needed;
    } limits[] = {
        {"bytes of kernel arguments", info->max_argument_bytes, argument_bytes},
        {"bytes of local memory", info->local_memory_bytes, LEAST_LOCAL_BYTES},
        {"items in a work-group", info->max_group_items, LEAST_GROUP_ITEMS},
    };
    for (size_t i = 0; i < COUNT_OF(limits); ++i) {
        if (limits[i].limit < limits[i].needed) {
            return verdict(FITNESS_UNABLE, "allows %llu %s, and baize needs %llu", limits[i].limit,
                           limits[i].what, limits[i].needed);
        }
    }
    return (Verdict){.fitness = FITNESS_GOOD};
}

static Verdict judge(const ChoiceRequest *request, uint32_t number)
{
    const Candidate *device = &request->devices[number];
    const Workload *workload = &request->workload;
    Verdict abilities = judge_abilities(&device->info, request->argument_bytes);
    if (abilities.fitness != FITNESS_GOOD) {
        return abilities;
    }
    if (workload->buffer_bytes > device->info.memory_bytes / MEMORY_MARGIN) {
        return verdict(FITNESS_POOR, "has %s of memory, and the scene may need %s",
                       text_bytes(device->info.memory_bytes).text,
                       text_bytes(workload->buffer_bytes * MEMORY_MARGIN).text);
    }
    if (workload->largest_buffer_bytes > device->info.max_buffer_bytes) {
        return verdict(FITNESS_POOR, "allows %s in one buffer, and the scene needs %s",
                       text_bytes(device->info.max_buffer_bytes).text,
                       text_bytes(workload->largest_buffer_bytes).text);
    }
    if (device->self_test == SELF_TEST_BROKEN) {
        return verdict(FITNESS_POOR, "cannot run the self-test (%s)", device->failure);
    }
    return device->self_test == SELF_TEST_INEXACT
               ? verdict(FITNESS_POOR, "fails the arithmetic self-test")
               : abilities;
}

typedef enum Kind {
    KIND_NOT_A_GPU,
    KIND_INTEGRATED,
    KIND_DISCRETE
} Kind;

static Kind kind_of(const BaizeDeviceInfo *info)
{
    return !info->is_gpu ? KIND_NOT_A_GPU : info->is_integrated ? KIND_INTEGRATED : KIND_DISCRETE;
}

static uint64_t width_of(const BaizeDeviceInfo *info)
{
    bool counts_execution_units = info->vendor_id == INTEL_VENDOR_ID;
    return (uint64_t)info->compute_units * (counts_execution_units ? 1 : INTEL_UNITS_PER_UNIT);
}

/* A strict total order: of two equal devices, the first in the list is better. */
static bool is_better(const ChoiceRequest *request, uint32_t a, uint32_t b)
{
    const BaizeDeviceInfo *first = &request->devices[a].info;
    const BaizeDeviceInfo *second = &request->devices[b].info;
    const uint64_t keys[][2] = {{judge(request, a).fitness, judge(request, b).fitness},
                                {kind_of(first), kind_of(second)},
                                {width_of(first), width_of(second)},
                                {first->memory_bytes, second->memory_bytes}};
    /* Devices that are not GPUs run on the same cores, whatever size their drivers report. */
    size_t count = first->is_gpu ? COUNT_OF(keys) : 2;
    for (size_t i = 0; i < count; ++i) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] > keys[i][1];
        }
    }
    return a < b;
}

/* Whether a device is in the running at all. On the host's cores, `cpu` beats any driver. */
static bool is_considered(const ChoiceRequest *request, uint32_t number)
{
    const BaizeDeviceInfo *info = &request->devices[number].info;
    const char *name = request->name;
    if (name == NULL) {
        return info->is_gpu || !request->may_use_cpu;
    }
    if (name[0] != '\0' && name[strspn(name, "0123456789")] == '\0' && strlen(name) < 3) {
        return strtoul(name, NULL, 10) == number;
    }
    /* PoCL reports only its long name. */
    const char *part = strcasecmp(name, "pocl") == 0 ? "Portable Computing Language" : name;
    return strcasestr(info->name, part) != NULL || strcasestr(info->platform, part) != NULL;
}

/* The best device that ranks below `after`, or of all if that is -1. Returns -1 if there is none.
 */
static int next_best(const ChoiceRequest *request, int after)
{
    int best = -1;
    for (uint32_t i = 0; i < request->device_count; ++i) {
        if (is_considered(request, i) && (after < 0 || is_better(request, (uint32_t)after, i)) &&
            (best < 0 || is_better(request, i, (uint32_t)best))) {
            best = (int)i;
        }
    }
    return best;
}

static PRINTF_LIKE(2, 3) void explain(BaizeBackendChoice *choice, const char *format, ...)
{
    size_t used = strlen(choice->reason);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(choice->reason + used, sizeof choice->reason - used, format, arguments);
    va_end(arguments);
}

static void explain_faults(const ChoiceRequest *request, int except, BaizeBackendChoice *choice)
{
    for (uint32_t i = 0; i < request->device_count; ++i) {
        Verdict found = judge(request, i);
        if (is_considered(request, i) && (int)i != except && found.fitness != FITNESS_GOOD) {
            explain(choice, "; opencl:%u (%s) %s", i, request->devices[i].info.name, found.fault);
        }
    }
}

/* `choice` is only room for the text. */
static BaizeStatus refuse(const ChoiceRequest *request, int best, BaizeBackendChoice *choice,
                          BaizeError *error)
{
    if (best >= 0) {
        explain_faults(request, -1, choice);
        return FAIL(error, BAIZE_NO_DEVICE, "%s. Use another device, or the cpu back end",
                    choice->reason + strlen("; "));
    }
    for (uint32_t i = 0; i < request->device_count; ++i) {
        explain(choice, "%s%u: %s", i > 0 ? "; " : "", i, request->devices[i].info.name);
    }
    return FAIL(error, BAIZE_NO_DEVICE, "there is no OpenCL device '%s'; this machine has %s",
                request->name != NULL ? request->name : "",
                request->device_count > 0 ? choice->reason : "none");
}

/* Takes the best device and its peers, which are the other good GPUs of its kind. */
static void take(const ChoiceRequest *request, int best, BaizeBackendChoice *choice)
{
    static const char *const kinds[] = {[KIND_NOT_A_GPU] = "device",
                                        [KIND_INTEGRATED] = "integrated GPU",
                                        [KIND_DISCRETE] = "discrete GPU"};
    Kind kind = kind_of(&request->devices[best].info);
    /* Devices that are not GPUs would share the same cores. */
    uint32_t most = kind == KIND_NOT_A_GPU ? 1 : request->most_devices;
    uint32_t peers = 1;
    choice->backend = BAIZE_BACKEND_OPENCL;
    choice->devices[choice->device_count++] = (uint32_t)best;
    for (int i = next_best(request, best);
         i >= 0 && judge(request, (uint32_t)i).fitness == FITNESS_GOOD &&
         kind_of(&request->devices[i].info) == kind;
         i = next_best(request, i), ++peers) {
        if (choice->device_count < most) {
            choice->devices[choice->device_count++] = (uint32_t)i;
        }
    }
    if (request->name != NULL && next_best(request, best) < 0) {
        return;
    }
    Verdict found = judge(request, (uint32_t)best);
    if (found.fitness != FITNESS_GOOD) {
        explain(choice, "no device suits better, though it %s", found.fault);
    } else if (choice->device_count > 1) {
        explain(choice, "there are %u suitable %ss", peers, kinds[kind]);
    } else if (peers > 1) {
        explain(choice, "it is the %s of %u suitable %ss",
                kind == KIND_NOT_A_GPU ? "first" : "largest", peers, kinds[kind]);
    } else {
        explain(choice, "it is the only suitable %s", kinds[kind]);
    }
    explain(choice, "%s", request->name != NULL ? " of that name" : "");
    explain_faults(request, best, choice);
}

BaizeStatus choice_make(const ChoiceRequest *request, BaizeBackendChoice *choice, int *to_test,
                        BaizeError *error)
{
    *choice = (BaizeBackendChoice)BAIZE_BACKEND_CHOICE_INIT;
    *to_test = -1;
    int best = next_best(request, -1);
    Fitness fitness = best >= 0 ? judge(request, (uint32_t)best).fitness : FITNESS_UNABLE;
    if (request->may_use_cpu && fitness != FITNESS_GOOD) {
        choice->backend = BAIZE_BACKEND_CPU;
        explain(choice, best < 0 ? "there is no OpenCL GPU" : "no GPU is suitable");
        explain_faults(request, -1, choice);
        return BAIZE_OK;
    }
    if (fitness == FITNESS_UNABLE) {
        return refuse(request, best, choice, error);
    }
    const BaizeDeviceInfo *info = &request->devices[best].info;
    if (request->may_use_cpu && request->gain < SLOW_START_GAIN &&
        (info->is_integrated || info->vendor_id != NVIDIA_VENDOR_ID)) {
        choice->backend = BAIZE_BACKEND_CPU;
        explain(choice, "the scene is too small to gain from opencl:%d (%s)", best, info->name);
        return BAIZE_OK;
    }
    take(request, best, choice);
    int second = next_best(request, best);
    bool has_second = second >= 0 && judge(request, (uint32_t)second).fitness != FITNESS_UNABLE;
    bool has_alternative = fitness == FITNESS_GOOD && (request->may_use_cpu || has_second);
    for (uint32_t i = 0; has_alternative && *to_test < 0 && i < choice->device_count; ++i) {
        if (request->devices[choice->devices[i]].self_test == SELF_TEST_NOT_RUN) {
            *to_test = (int)choice->devices[i];
        }
    }
    return BAIZE_OK;
}
