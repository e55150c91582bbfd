/* Converting a checkpoint to the world's substeps. Moves are per substep and times are in ticks,
 * and another release may choose different counts for the same scene. */
#include "sim/systems/substeps.h"
#include "io/checkpoint/sections.h"
#include "sim/state/rescale.h"

void convert_substeps(const Archive *archive)
{
    const BaizeWorld *world = archive->world;
    HostState *host_state = &archive->snapshot->host_state;
    IndexRange scenes = archive->order->scenes;
    for (size_t s = scenes.first; s < scenes.end; ++s) {
        SavedClock clock = archive->clocks.items[s - scenes.first];
        const ScenePlan *plan = world_scene(world, s);
        AdaptiveSubsteps *adaptive = &host_state->adaptive_substeps.items[s];
        /* If the saved counts no longer apply, restart from the contact count. */
        if (clock.ticks != plan->substeps ||
            !substeps_are_allowed(&world->model, s, adaptive->substeps) ||
            !substeps_are_allowed(&world->model, s, adaptive->wanted)) {
            *adaptive = (AdaptiveSubsteps){.substeps = plan->contact_substeps,
                                           .wanted = plan->contact_substeps};
        }
        double ratio = (double)clock.substeps / adaptive->substeps;
        codec_require(archive->codec,
                      ratio == 1 || rescale_buffers(world, s, ratio, &archive->buffers),
                      "the state is not finite");
    }
    FOR_ATTACHMENTS (attachment, host_state) {
        if (!range_has(scenes, (size_t)attachment->scene)) {
            continue;
        }
        uint32_t from = archive->clocks.items[(size_t)attachment->scene - scenes.first].ticks;
        uint32_t to = world_scene(world, attachment->scene)->substeps;
        if (from != to) {
            attachment_retime(attachment, from, to);
        }
    }
}
