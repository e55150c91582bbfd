#include "sim/systems/faults.h"

#include "sim/state/snapshot.h"
#include "sim/systems/upload.h"

BaizeStatus faults_check(BaizeWorld *world, bool *has_lost, BaizeError *error)
{
    *has_lost = false;
    if (!world->is_shared) {
        return world_check_finite(world, error);
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(not_finite)));
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        if (mapped.not_finite[s] != 0 && !scene_is_lost(world, s)) {
            *has_lost = true;
            world->host_state.tallies.items[s].fault = mapped.not_finite[s];
            if (world->has_frame_start) {
                world->frame_start->host_state.tallies.items[s].fault = mapped.not_finite[s];
            }
        }
    }
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    TRY(*has_lost ? world_clear_filter(world, error) : BAIZE_OK);
    return *has_lost ? upload_substeps(world, error) : BAIZE_OK;
}

BaizeStatus faults_hold_clocks(BaizeWorld *world, BaizeError *error)
{
    bool has_changed = false;
    for (size_t s = 0; world->is_shared && s < world_scene_count(world); ++s) {
        world->host_state.tallies.items[s].lag += scene_is_lost(world, s);
        has_changed = has_changed || scene_is_lost(world, s);
    }
    return has_changed ? upload_substeps(world, error) : BAIZE_OK;
}

BaizeStatus faults_clear_scratch(BaizeWorld *world, BaizeError *error)
{
    bool has_fault = world->not_finite;
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        has_fault = has_fault || scene_is_lost(world, s);
    }
    for (BufferId buffer = 0; has_fault && buffer < BUFFER_COUNT; ++buffer) {
        const BufferInfo *info = &BUFFER_INFO[buffer];
        bool is_zeroed =
            (info->life == LIFE_SCRATCH && info->when != BY_MODEL) || buffer == BUFFER_impulse_sums;
        TRY(is_zeroed ? backend_write(world->backend, buffer, NULL, 0, error) : BAIZE_OK);
    }
    return has_fault ? world_clear_filter(world, error) : BAIZE_OK;
}

BaizeStatus scene_check_finite(BaizeWorld *world, size_t scene, BaizeError *error)
{
    return world->is_shared ? check_finite_flags(world->host_state.tallies.items[scene].fault,
                                                 scene_frames(world, scene), error)
                            : world_check_finite(world, error);
}
