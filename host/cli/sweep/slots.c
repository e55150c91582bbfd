#include "cli/sweep/slots.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"

enum {
    MAX_GPUS = 64
};

typedef struct Gpus {
    uint32_t numbers[MAX_GPUS];
    uint32_t count;
} Gpus;

/* Where there are more ranks than GPUs, some share one. */
static Gpus rank_gpus(const Ranks *ranks)
{
    Gpus all = {0};
    BaizeDeviceList *list = NULL;
    if (baize_device_list_create(&list, NULL) == BAIZE_OK) {
        for (uint32_t i = 0; baize_device_list_get(list, i) && all.count < MAX_GPUS; ++i) {
            all.numbers[all.count] = i;
            all.count += baize_device_list_get(list, i)->is_gpu;
        }
    }
    baize_device_list_destroy(list);
    Gpus own = {0};
    for (uint32_t i = all.count > 0 ? ranks->local_rank % all.count : 0; i < all.count;
         i += ranks->local_size) {
        own.numbers[own.count++] = all.numbers[i];
    }
    return own;
}

static uint32_t clamp_count(uint32_t maximum, uint32_t value)
{
    value = value < maximum ? value : maximum;
    return value > 0 ? value : 1;
}

static uint32_t rank_cores(const Ranks *ranks)
{
    return clamp_count(baize_cpu_cores(),
                       (uint32_t)sysconf(_SC_NPROCESSORS_ONLN) / ranks->local_size);
}

static void name_opencl(Slot *slot, const BaizeWorldDef *def, const char *device)
{
    snprintf(slot->backend, sizeof slot->backend, "opencl%s%s%s", device ? ":" : "",
             device ? device : "",
             def->shape == BAIZE_KERNEL_SHAPE_AUTO  ? ""
             : def->shape == BAIZE_KERNEL_SHAPE_GPU ? ",shape=gpu"
                                                    : ",shape=cpu");
}

static void name_native(Slot *slot, const BaizeWorldDef *def, uint32_t threads)
{
    bool is_reference = def->backend == BAIZE_BACKEND_REFERENCE;
    bool has_simd = def->simd && !is_reference;
    snprintf(slot->backend, sizeof slot->backend, "%s,threads=%u%s%s",
             is_reference ? "reference" : "cpu", threads, has_simd ? ",simd=" : "",
             has_simd ? def->simd : "");
}

BaizeStatus slots_create(const BaizeWorldDef *def, const Ranks *ranks, uint32_t wanted,
                         uint32_t runs, Slot **slots, uint32_t *count, BaizeError *error)
{
    bool may_use_opencl =
        def->backend == BAIZE_BACKEND_AUTO || def->backend == BAIZE_BACKEND_OPENCL;
    Gpus gpus = may_use_opencl && !def->device ? rank_gpus(ranks) : (Gpus){0};
    bool is_opencl =
        def->backend == BAIZE_BACKEND_OPENCL || (may_use_opencl && (def->device || gpus.count > 0));
    uint32_t cores = rank_cores(ranks);
    uint32_t fitting = is_opencl ? gpus.count : cores / clamp_count(cores, def->threads);
    *count = clamp_count(runs, wanted > 0 ? wanted : fitting);
    *slots = calloc(*count, sizeof **slots);
    if (!*slots) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < *count; ++i) {
        Slot *slot = &(*slots)[i];
        if (gpus.count > 0) {
            char number[16];
            snprintf(number, sizeof number, "%u", gpus.numbers[i % gpus.count]);
            name_opencl(slot, def, number);
        } else if (is_opencl) {
            name_opencl(slot, def, def->device);
        } else {
            name_native(slot, def,
                        def->threads > 0 ? def->threads : clamp_count(cores, cores / *count));
        }
    }
    return BAIZE_OK;
}
