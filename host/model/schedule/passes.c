#include "model/schedule/passes.h"

#define GPU_GROUPS 8 /* for each compute unit */
#define GPU_TURNS 8

BaizeStatus add_pass(Model *model, Pass pass, BaizeError *error)
{
    return pass.tasks > 0 ? ARRAY_PUSH(model->passes, pass, error) : BAIZE_OK;
}

Pass begin_pass(const Model *model, KernelId kernel, int items, int scratch, int round)
{
    return (Pass){kernel, (int)model->chunks.count, 0, items, scratch, round};
}

BaizeStatus end_pass(Model *model, Pass pass, BaizeError *error)
{
    pass.tasks = (int)model->chunks.count - pass.first_task;
    return add_pass(model, pass, error);
}

BaizeStatus add_tasks(Model *model, KernelId kernel, int first, int tasks, int items,
                      BaizeError *error)
{
    return add_pass(model, (Pass){kernel, first, tasks, items, 0, 0}, error);
}

BaizeStatus add_runs(Model *model, int scene, int first, int count, int size, BaizeError *error)
{
    for (int done = 0; done < count; done += size) {
        Chunk chunk = {scene, first + done, count - done < size ? count - done : size};
        TRY(ARRAY_PUSH(model->chunks, chunk, error));
    }
    return BAIZE_OK;
}

/* A cloth's whole range of those items, which may be empty. */
static Chunk span_of(const Model *model, Span span, int cloth)
{
    ClothInts ints = model->cloth_ints.items[cloth];
    if (ints.collider >= 0 || span == SLOTS_AND_MESH_COLLIDERS) {
        bool is_patched =
            span == PATCHED_AND_MESH_COLLIDERS && model->bvhs.items[ints.scene].patch_count > 0;
        bool meets_balls = span == SLOTS_AND_MESH_COLLIDERS && !ints.is_proxy;
        return (Chunk){cloth, ints.first_slot, meets_balls || is_patched ? ints.slots : 0};
    }
    const ClothPlan *plan = &model->cloth_plans.items[cloth];
    if (span == SHOWN) {
        return (Chunk){0, 0, cloth == 0 ? (int)model->shown.count : 0};
    }
    if (span == STRAIN_EDGES) {
        return (Chunk){cloth, plan->strain.first_edge, plan->strain.edges};
    }
    if (span == STIFFENING_TRIANGLES) {
        return (Chunk){cloth, plan->first_triangle, plan->strain.area > 0 ? plan->triangles : 0};
    }
    if (span == TRIANGLES || span == BENDING_TRIANGLES) {
        return (Chunk){cloth, plan->first_triangle,
                       span == TRIANGLES || plan->bends ? plan->triangles : 0};
    }
    const bool included[] = {
        [ALL_SLOTS] = true,
        [UNSTARTED_SLOTS] = ints.starter == STARTER_PREDICT && plan->triangles == 0,
        [TETHERED_SLOTS] = plan->is_tethered,
        [GRIPPABLE_SLOTS] = model->scene_ints.items[ints.scene].gripper_count > 0,
        [PATCHED_AND_MESH_COLLIDERS] = plan->has_patches,
        [PATCHED_SLOTS] = plan->has_patches,
        [MESH_FABRIC_SLOTS] = plan->triangles > 0,
        [FILTERED_SLOTS] = plan->triangles > 0 && plan->filter_rounds > 0,
        [TEARING_SLOTS] = plan->torn != NULL};
    return (Chunk){cloth, ints.first_slot, included[span] ? ints.slots : 0};
}

int even_size(const Machine *machine, int count, int small, int maximum)
{
    int workers = (int)machine->workers;
    int tasks = (count + maximum - 1) / maximum;
    int most = (count + small - 1) / small;
    tasks = tasks >= workers ? (tasks + workers - 1) / workers * workers : (int)fmin(workers, most);
    return tasks > 0 ? (int)pad_to_lanes((size_t)((count + tasks - 1) / tasks)) : maximum;
}

/* A GPU's chunk size. Once there are enough work-groups to fill it, each work-item takes several
 * particles, and loads their shared constants once. */
static int gpu_size(const Model *model, const Machine *machine)
{
    int each = model->stride / (GPU_ITEMS * GPU_GROUPS * (int)machine->workers);
    return each < 1 ? GROUP_ITEMS : GPU_ITEMS * (each < GPU_TURNS ? each : GPU_TURNS);
}

BaizeStatus add_chunks(Model *model, const Machine *machine, Span span, Pass *pass,
                       BaizeError *error)
{
    /* A triangle is far more work than a particle. */
    int maximum = span <= PATCHED_SLOTS ? CPU_CHUNK : CPU_CHUNK / 4;
    *pass = (Pass){.first_task = (int)model->chunks.count,
                   .items = (int)fmin(gpu_size(model, machine), GPU_ITEMS)};
    for (int c = 0; c < (int)model->cloth_ints.count; ++c) {
        Chunk whole = span_of(model, span, c);
        int size = machine->gpu_shape ? gpu_size(model, machine)
                                      : even_size(machine, whole.count, CPU_CHUNK / 4, maximum);
        TRY(add_runs(model, c, whole.first, whole.count, size, error));
    }
    pass->tasks = (int)model->chunks.count - pass->first_task;
    return BAIZE_OK;
}
