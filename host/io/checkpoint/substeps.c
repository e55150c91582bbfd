/* Converting a checkpoint to the world's substeps. Moves are per substep and times are in ticks,
 * and another release may choose different counts for the same scene. */
#include "sim/systems/substeps.h"
#include "io/checkpoint/sections.h"
#include "sim/state/rescale.h"

void convert_substeps(const Archive *archive)
{
    const BaizeWorld *world = archive->world;
    HostState *host_state = &archive->snapshot->host_state;
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        const ScenePlan *plan = world_scene(world, s);
        AdaptiveSubsteps *adaptive = &host_state->adaptive_substeps.items[s];
        /* If the saved counts no longer apply, restart from the contact count. */
        if (archive->clocks.items[s].ticks != plan->substeps ||
            !substeps_are_allowed(&world->model, s, adaptive->substeps) ||
            !substeps_are_allowed(&world->model, s, adaptive->wanted)) {
            *adaptive = (AdaptiveSubsteps){.substeps = plan->contact_substeps,
                                           .wanted = plan->contact_substeps};
        }
        double ratio = (double)archive->clocks.items[s].substeps / adaptive->substeps;
        codec_require(archive->codec,
                      ratio == 1 || rescale_buffers(world, s, ratio, &archive->buffers),
                      "the state is not finite");
    }
    FOR_ATTACHMENTS (attachment, host_state) {
        uint32_t from = archive->clocks.items[attachment->scene].ticks;
        uint32_t to = world_scene(world, attachment->scene)->substeps;
        if (from != to) {
            attachment_retime(attachment, from, to);
        }
    }
}
