#include "sim/systems/posing.h"

#include <stdlib.h>

#include "model/colliders/mesh_colliders.h"

typedef struct PoseTasks {
    ARRAY(PoseTask) tasks;
    ARRAY(PoseClock) scene_plans;
    int last_slot;
} PoseTasks;

/* What stands still costs nothing. */
static bool is_moved(const BaizeWorld *world, const PosedPoints *posed)
{
    return posed->posing.frames > 1 || attachments_find(&world->host_state, BAIZE_DRIVEN_COLLIDER,
                                                        (uint32_t)posed->posing.collider) != NULL;
}

/* Adds a point to the last task if it comes next there, and else to a new one. */
static BaizeStatus add_point(PoseTasks *pose_tasks, const PosedPoints *posed, int point, int slot,
                             BaizeError *error)
{
    PoseTask posing = posed->posing;
    posing.first_point += point;
    posing.first_slot += point;
    posing.count = 1;
    PoseTask *last = pose_tasks->tasks.count > 0 ? &ARRAY_LAST(pose_tasks->tasks) : NULL;
    bool is_next_slot = pose_tasks->last_slot + 1 == slot;
    pose_tasks->last_slot = slot;
    if (last != NULL && point > 0 && last->first_slot + last->count == posing.first_slot &&
        is_next_slot && last->count < POINTS_PER_POSE_TASK) {
        ++last->count;
        return BAIZE_OK;
    }
    TRY(ARRAY_PUSH(pose_tasks->tasks, posing, error));
    return ARRAY_PUSH(pose_tasks->scene_plans, posed->clock, error);
}

/* Its members are its vertices in order, less those that are welded to an earlier one. */
static BaizeStatus add_pin(const Model *model, const Attachment *attachment, PoseTasks *pose_tasks,
                           BaizeError *error)
{
    int point = 0;
    FOR_MEMBERS (member, attachment) {
        while (model->vertex_slots.items[attachment->vertices.items[point]] != member->index) {
            ++point;
        }
        TRY(member->obeys ? add_point(pose_tasks, &model->followers.items[attachment->index], point,
                                      member->index, error)
                          : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Those that are moved, or else the proxies that are not. */
static BaizeStatus add_mesh_colliders(const BaizeWorld *world, bool moved, PoseTasks *pose_tasks,
                                      BaizeError *error)
{
    for (size_t h = 0; h < world->model.mesh_colliders.count; ++h) {
        const MeshCollider *mesh_collider = &world->model.mesh_colliders.items[h];
        bool is_wanted =
            is_moved(world, &mesh_collider->posed) == moved && (moved || mesh_collider->is_proxy);
        for (int point = 0; is_wanted && point < mesh_collider->posed.posing.count; ++point) {
            TRY(add_point(pose_tasks, &mesh_collider->posed, point,
                          mesh_collider->first_slot + point, error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus upload_into(BaizeWorld *world, PoseTasks *pose_tasks, int *moving,
                               BaizeError *error)
{
    const Model *model = &world->model;
    TRY(add_mesh_colliders(world, true, pose_tasks, error));
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        if (attachment->pin.follows && attachment->is_holding &&
            is_moved(world, &model->followers.items[attachment->index])) {
            TRY(add_pin(model, attachment, pose_tasks, error));
        }
    }
    *moving = (int)pose_tasks->tasks.count;
    /* No checkpoint has the proxies, and the world that reads one may have moved them. */
    TRY(add_mesh_colliders(world, false, pose_tasks, error));
    if (pose_tasks->tasks.count > 0) {
        TRY(world_refill(world, BUFFER_pose_tasks, pose_tasks->tasks.items, pose_tasks->tasks.count,
                         error));
        TRY(world_refill(world, BUFFER_pose_clocks, pose_tasks->scene_plans.items,
                         pose_tasks->scene_plans.count, error));
    }
    return world_set_tasks(world, KERNEL_pose_mesh_colliders, 0, (int)pose_tasks->tasks.count,
                           error);
}

BaizeStatus posing_upload(BaizeWorld *world, int *moving, BaizeError *error)
{
    PoseTasks pose_tasks = {0};
    BaizeStatus status = upload_into(world, &pose_tasks, moving, error);
    free(pose_tasks.tasks.items);
    free(pose_tasks.scene_plans.items);
    return status;
}

BaizeStatus baize_world_read_collider_positions(BaizeWorld *world, uint32_t collider, double *xyz,
                                                uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    const MeshCollider *mesh_collider = mesh_collider_of(&world->model, collider);
    if (mesh_collider == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "collider %u is no mesh", collider);
    }
    TRY(check_capacity(xyz, vertex_count, mesh_collider->vertex_count, "vertices in that collider",
                       error));
    const Mapping mappings[] = {{BUFFER_position, ACCESS_READ}, {BUFFER_low, ACCESS_READ}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    for (uint32_t v = 0; v < vertex_count; ++v) {
        int slot = mesh_collider->first_slot + (int)v;
        vector_put(xyz + 3 * (size_t)v, add(world_slot_vector(world, data[0], slot),
                                            world_slot_vector(world, data[1], slot)));
    }
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}
