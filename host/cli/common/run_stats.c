#include "cli/common/run_stats.h"

#include <math.h>

#include "base/system.h"
#include "cli/common/progress.h"

BaizeStatus run_stats_step(RunStats *stats, BaizeWorld *world, BaizeError *error)
{
    double start = system_ms();
    TRY(baize_world_step(world, error));
    stats->step_ms += system_ms() - start;
    ++stats->frames;
    ++stats->counted_frames;
    ++stats->timed_frames;
    stats->substeps += baize_world_info(world)->frame_substeps;
    if (stats->measures_stretch) {
        BaizeStretch stretch;
        TRY(baize_world_measure_stretch(world, &stretch, error));
        ++stats->stretch_frames;
        stats->stretch_mean_sum += stretch.mean;
        stats->stretch_max = fmax(stats->stretch_max, stretch.max);
    }
    return BAIZE_OK;
}

double run_stats_ms_per_frame(const RunStats *stats)
{
    return stats->timed_frames ? stats->step_ms / stats->timed_frames : 0;
}

double run_stats_substeps_per_frame(const RunStats *stats)
{
    return stats->counted_frames ? (double)stats->substeps / stats->counted_frames : 0;
}

BaizeStretch run_stats_stretch(const RunStats *stats)
{
    double mean = stats->stretch_frames ? stats->stretch_mean_sum / stats->stretch_frames : 0;
    return (BaizeStretch){.mean = mean, .max = stats->stretch_max};
}

BaizeStatus run_preroll(BaizeWorld *world, double *ms, BaizeError *error)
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
