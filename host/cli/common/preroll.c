#include "cli/common/preroll.h"

#include "cli/common/progress.h"
#include "cli/common/tally.h"

BaizeStatus preroll_make(BaizeWorld *world, double *ms, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    Progress progress = progress_start(info->preroll_frames);
    progress.unit = "preroll frame";
    BaizeStatus status = BAIZE_OK;
    double start_ms = tally_now_ms();
    while (status == BAIZE_OK && info->preroll_frames > 0) {
        progress_update(&progress, progress.total - info->preroll_frames);
        status = baize_world_step(world, error);
    }
    progress_clear(&progress);
    *ms += tally_now_ms() - start_ms;
    return status;
}
