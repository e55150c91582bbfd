/* The order of a substep. Nothing is read back from the device until a frame has ended, or
 * something takes hold or lets go. */
#include <string.h>

#include "sim/state/world.h"

/* A kernel is launched once for each pass that the model has for it, which may be none. */
static const KernelId SUBSTEP[] = {
    KERNEL_play_shots, /* the cue */
    KERNEL_predict,    /* gravity and drag */
    KERNEL_start_mesh_fabric,
    KERNEL_grid_springs, /* elastic springs */
    KERNEL_mesh_springs,
    KERNEL_grid_fabric, /* fabric, air and pressure */
    KERNEL_shape_triangles,
    KERNEL_bend_triangles,
    KERNEL_triangle_forces,
    KERNEL_gather_forces,
    KERNEL_grid_project, /* rigid springs, and max_stretch */
    KERNEL_mesh_project,
    KERNEL_tether,
    KERNEL_sew,
    KERNEL_linearize_grid, /* what lets stiff fabric take long substeps */
    KERNEL_filter_grid,
    KERNEL_linearize_mesh,
    KERNEL_filter_mesh,
    KERNEL_close_seams,
    KERNEL_solve_soft_pins,     /* soft pins */
    KERNEL_solve_spring_joints, /* the scene's own springs */
    KERNEL_solve_mouse_joint,   /* a viewer's hand */
    KERNEL_pack_particles,      /* cloth against cloth and mesh colliders */
    KERNEL_solve_contacts,
    KERNEL_apply_impulses,
    KERNEL_relax_contacts,  /* in turn with add_relaxations */
    KERNEL_clear_ball_grid, /* balls against cloth and mesh colliders */
    KERNEL_fill_ball_grid,
    KERNEL_find_ball_contacts,
    KERNEL_solve_ball_contacts,
    KERNEL_push_cloth,
    KERNEL_start_ball_islands, /* the islands of a crowd of balls */
    KERNEL_hash_balls,
    KERNEL_link_ball_islands,
    KERNEL_gather_ball_islands,
    KERNEL_move_balls, /* balls against each other, the table and the colliders */
    KERNEL_note_rest,
    KERNEL_collide_and_advance, /* colliders go last, so that nothing pushes cloth into one */
    KERNEL_drive,               /* paths */
    KERNEL_pose_mesh_colliders, /* mesh colliders, and pins that follow */
    KERNEL_find_tears,          /* tearing */
    KERNEL_choose_tears,
    KERNEL_split_particles,
    KERNEL_trace_particles, /* what is near to touching, or has come too near */
    KERNEL_fit_patches,
    KERNEL_fit_tree,
    KERNEL_find_pairs,
    KERNEL_move_impact_zones,
};

static BaizeStatus start_frame(BaizeWorld *world, BaizeError *error)
{
    const Pass passes[] = {
        {KERNEL_inner_friction, 0, world->model.cluster_count, CLUSTER_STRANDS,
         CLUSTER_STRANDS * CLUSTER_MOMENTS, 0},
        {KERNEL_seed_buckling, 0, world->model.imperfection_tasks, IMPERFECTIONS_PER_TASK, 0, 0}};
    for (size_t p = 0; p < COUNT_OF(passes); ++p) {
        TRY(passes[p].tasks > 0 ? world_launch_apart(world, &passes[p], error) : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus step_plan(BaizeWorld *world, BaizeError *error)
{
    for (size_t k = 0; k < COUNT_OF(SUBSTEP); ++k) {
        for (size_t p = 0; p < world->model.passes.count; ++p) {
            Pass pass = world->model.passes.items[p];
            if ((pass.kernel == KERNEL_add_relaxations ? KERNEL_relax_contacts : pass.kernel) ==
                SUBSTEP[k]) {
                TRY(ARRAY_PUSH(world->substep, pass, error));
            }
        }
    }
    /* Some drivers finish compiling at a kernel's first launch. One past the last substep finds
     * every scene idle, and keeps that wait out of the first frame. */
    world->info.substep = world->model.substeps;
    TRY(start_frame(world, error));
    for (size_t launch = 0; launch < world->substep.count; ++launch) {
        const Pass *pass = &world->substep.items[launch];
        if (pass->tasks > 0) {
            TRY(world->backend->ops->prepare(world->backend, pass, error));
            TRY(world_launch(world, pass, world_work(world, pass), error));
            ++world->info.launches;
        }
    }
    world->info.substep = 0;
    memset(world->times, 0, sizeof world->times);
    return step_check_finite(world, error);
}

BaizeStatus step_clear_filter(BaizeWorld *world, BaizeError *error)
{
    TRY(world_clear(world, BUFFER_linear_springs, world->model.linear_spring_reals, error));
    return world_clear(world, BUFFER_iterates, world->model.iterate_reals * ITERATE_ARRAYS, error);
}

BaizeStatus step_launch(BaizeWorld *world, size_t launch, BaizeError *error)
{
    const Pass *pass = &world->substep.items[launch];
    return pass->tasks > 0 && !preroll_skips(world, pass->kernel) && !substeps_skips(world, pass)
               ? world_launch(world, pass, world_work(world, pass), error)
               : BAIZE_OK;
}

BaizeStatus step_check_finite(BaizeWorld *world, BaizeError *error)
{
    Backend *backend = world->backend;
    void *data = NULL;
    TRY(backend->ops->map(backend, BUFFER_not_finite, ACCESS_READ, &data, error));
    unsigned flags = 0;
    for (size_t scene = 0; scene < world->model.scene_plans.count; ++scene) {
        flags |= ((const unsigned *)data)[scene];
    }
    world->not_finite = flags != 0;
    TRY(backend->ops->unmap(backend, BUFFER_not_finite, data, error));
    if (flags == FLEW_APART) {
        return FAIL(error, BAIZE_NOT_FINITE,
                    "cloth flew apart in frame %u, too fast for contact to follow; check the scene "
                    "for extreme values and pins that jump, or raise solver.substeps",
                    world->info.frame);
    }
    if (world->not_finite) {
        return FAIL(error, BAIZE_NOT_FINITE,
                    "the state stopped being finite in frame %u; check the scene for extreme "
                    "values, or raise solver.substeps",
                    world->info.frame);
    }
    return BAIZE_OK;
}

static BaizeStatus warn_of_first_tear(BaizeWorld *world, BaizeError *error)
{
    uint32_t count = 0;
    if (world->model.can_tear && !world->has_torn) {
        TRY(baize_world_count_tears(world, &count, error));
    }
    world->has_torn = world->has_torn || count > 0;
    return count == 0
               ? BAIZE_OK
               : text_list_add(
                     &world->model.warnings, error,
                     "cloth tore in frame %u: mesh sequences and USD show the tears, but .npy and "
                     "PC2 keep only the original vertices, so their faces span the gaps",
                     world->info.frame);
}

static BaizeStatus update_attachments_if_due(BaizeWorld *world, BaizeError *error)
{
    const HostState *host_state = &world->host_state;
    bool due = world->info.frame > host_state->next_frame ||
               (world->info.frame == host_state->next_frame &&
                world->info.substep >= host_state->next_substep);
    return due && world->info.preroll_frames == 0 ? attachments_update(world, error) : BAIZE_OK;
}

BaizeStatus step_begin_substep(BaizeWorld *world, BaizeError *error)
{
    if (world->info.substep == 0) {
        TRY(substeps_begin_frame(world, error));
        sleep_begin_frame(world);
    }
    if (world->start != NULL && !world->has_start) {
        TRY(baize_world_snapshot(world, &world->start, error));
        world->has_start = true;
        memset(world->trials.items, 0, world->trials.count * sizeof(FirstTry));
    }
    TRY(sleep_freeze(world, error));
    TRY(world->info.substep == 0 && world->info.launches > 0 ? start_frame(world, error)
                                                             : BAIZE_OK);
    return pair_lists_rebuild(world, error);
}

BaizeStatus step_disturb(BaizeWorld *world, size_t scene, BaizeError *error)
{
    sleep_wake_scene(world, scene);
    const ScenePlan *clock = &world->model.scene_plans.items[scene];
    /* A fabric's load is measured anyway, and its paths may be moving. */
    uint32_t substeps = world->host_state.adaptive_substeps.items[scene].substeps;
    return (!clock->samples_strain || substeps > clock->substeps) &&
                   substeps_is_possible(&world->model, scene, substeps)
               ? BAIZE_OK
               : substeps_change(world, scene, clock->substeps, error);
}

/* Whether the frame has to be made again: with more room, more substeps or more cloth awake. */
static BaizeStatus review_frame(BaizeWorld *world, bool is_preroll, bool *again, BaizeError *error)
{
    TRY(sleep_thaw(world, error));
    TRY(pair_lists_check_capacity(world, again, error));
    if (!*again) {
        TRY(substeps_review(world, again, error));
        TRY(is_preroll ? BAIZE_OK : sleep_review(world, again, error));
    }
    return events_collect(world, again, error);
}

BaizeStatus step_end_substep(BaizeWorld *world, BaizeError *error)
{
    if (++world->info.substep < world->info.frame_substeps) {
        TRY(loads_sample(world, error));
        TRY(update_attachments_if_due(world, error));
        /* Short batches of launches keep a GPU fed, and clear of its watchdog. */
        return world->info.substep % 8 == 1 ? world->backend->ops->flush(world->backend, error)
                                            : BAIZE_OK;
    }
    world->info.substep = 0;
    bool is_preroll = world->info.preroll_frames > 0;
    world->info.preroll_frames -= is_preroll;
    world->info.frame += !is_preroll;
    bool again = false;
    TRY(review_frame(world, is_preroll, &again, error));
    world->has_start = again;
    if (again) {
        TRY(snapshot_restore(world, world->start, error));
        return baize_world_step(world, error);
    }
    TRY(warn_of_first_tear(world, error));
    TRY(forces_collect(world, !is_preroll, error));
    TRY(is_preroll && world->info.preroll_frames == 0 ? preroll_end(world, error) : BAIZE_OK);
    TRY(step_check_finite(world, error));
    return update_attachments_if_due(world, error);
}

BaizeStatus baize_world_substep(BaizeWorld *world, BaizeError *error)
{
    REQUIRE(world, error);
    if (world->not_finite) {
        return step_check_finite(world, error);
    }
    TRY(step_begin_substep(world, error));
    for (size_t launch = 0; launch < world->substep.count; ++launch) {
        TRY(step_launch(world, launch, error));
    }
    return step_end_substep(world, error);
}

BaizeStatus baize_world_wait(BaizeWorld *world, BaizeError *error)
{
    REQUIRE(world, error);
    return step_check_finite(world, error);
}

BaizeStatus baize_world_step(BaizeWorld *world, BaizeError *error)
{
    do {
        TRY(baize_world_substep(world, error));
    } while (world->info.substep != 0);
    return BAIZE_OK;
}
