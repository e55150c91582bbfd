#include "cli/common/tally.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

#include "cli/common/status.h"

double tally_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

uint64_t tally_peak_resident_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage); /* It fails only for bad arguments. */
    return (uint64_t)usage.ru_maxrss * 1024;
}

BaizeStatus tally_step(Tally *tally, BaizeWorld *world, BaizeError *error)
{
    double start = tally_now_ms();
    TRY(baize_world_step(world, error));
    tally->step_ms += tally_now_ms() - start;
    ++tally->frames;
    ++tally->counted_frames;
    ++tally->timed_frames;
    tally->substeps += baize_world_info(world)->frame_substeps;
    if (tally->measures_stretch) {
        BaizeStretch stretch;
        TRY(baize_world_measure_stretch(world, &stretch, error));
        ++tally->stretch_frames;
        tally->stretch_mean_sum += stretch.mean;
        tally->stretch_max = fmax(tally->stretch_max, stretch.max);
    }
    return BAIZE_OK;
}

double tally_ms_per_frame(const Tally *tally)
{
    return tally->timed_frames ? tally->step_ms / tally->timed_frames : 0;
}

double tally_substeps_per_frame(const Tally *tally)
{
    return tally->counted_frames ? (double)tally->substeps / tally->counted_frames : 0;
}

BaizeStretch tally_stretch(const Tally *tally)
{
    double mean = tally->stretch_frames ? tally->stretch_mean_sum / tally->stretch_frames : 0;
    return (BaizeStretch){.mean = mean, .max = tally->stretch_max};
}
