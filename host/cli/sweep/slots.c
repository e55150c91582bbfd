#include "cli/sweep/slots.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/common/options/backend_options.h"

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

/* Chooses for a run that has the rank's cores to itself, since they finish as many runs together as
 * one by one. Of the devices it keeps this rank's; with more ranks than devices, some share one. */
static BaizeStatus choose(const BaizeScene *scene, BaizeWorldDef def, const Ranks *ranks,
                          BaizeBackendChoice *choice, BaizeError *error)
{
    def.threads = rank_cores(ranks);
    TRY(baize_backend_choose(scene, 1, &def, def.device ? 1 : BAIZE_MAX_CHOSEN_DEVICES, choice,
                             error));
    uint32_t all = choice->device_count;
    choice->device_count = 0;
    for (uint32_t i = all > 0 ? ranks->local_rank % all : 0; i < all; i += ranks->local_size) {
        choice->devices[choice->device_count++] = choice->devices[i];
    }
    return BAIZE_OK;
}

static void name_opencl(Slot *slot, const BaizeWorldDef *def, uint32_t device)
{
    snprintf(slot->backend, sizeof slot->backend, "opencl:%u%s", device,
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

BaizeStatus slots_create(const BaizeScene *scene, const BaizeWorldDef *def, const Ranks *ranks,
                         uint32_t wanted, uint32_t runs, Slot **slots, uint32_t *count,
                         BaizeError *error)
{
    BaizeBackendChoice choice = BAIZE_BACKEND_CHOICE_INIT;
    TRY(choose(scene, *def, ranks, &choice, error));
    if (ranks->rank == 0 && *choice.reason) {
        fprintf(stderr, "Back end: %s\n", baize_backend_name(choice.backend));
        backend_print_reason(stderr, choice.reason);
    }
    uint32_t devices = choice.device_count;
    uint32_t cores = rank_cores(ranks);
    uint32_t fitting = devices > 0 ? devices : cores / clamp_count(cores, def->threads);
    *count = clamp_count(runs, wanted > 0 ? wanted : fitting);
    *slots = calloc(*count, sizeof **slots);
    if (!*slots) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < *count; ++i) {
        Slot *slot = &(*slots)[i];
        if (devices > 0) {
            name_opencl(slot, def, choice.devices[i % devices]);
        } else {
            name_native(slot, def,
                        def->threads > 0 ? def->threads : clamp_count(cores, cores / *count));
        }
    }
    return BAIZE_OK;
}
