#include "cli/common/run_stats.h"

#include <math.h>

#include "base/system.h"
#include "cli/common/progress.h"

BaizeStatus tally_step(Tally *tally, BaizeWorld *world, BaizeError *error)
{
    double start = system_ms();
    TRY(baize_world_step(world, error));
    tally->step_ms += system_ms() - start;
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

BaizeStatus preroll_make(BaizeWorld *world, double *ms, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    Progress progress = progress_start(info->preroll_frames);
    progress.unit = "preroll frame";
    BaizeStatus status = BAIZE_OK;
    double start_ms = system_ms();
    while (status == BAIZE_OK && info->preroll_frames > 0) {
        progress_update(&progress, progress.total - info->preroll_frames);
        status = baize_world_step(world, error);
    }
    progress_clear(&progress);
    *ms += system_ms() - start_ms;
    return status;
}
