#include "sim/state/state_view.h"

#include <stdlib.h>

BaizeStatus torn_corners_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    TRY(ARRAY_GROW(world->torn_corners, model->can_tear ? 3 * model->triangle_vertices.count : 0,
                   error));
    for (size_t k = 0; k < world->torn_corners.count; ++k) {
        world->torn_corners.items[k] = -1;
    }
    for (size_t cloth = 0; cloth < model->cloth_plans.count; ++cloth) {
        const ClothPlan *plan = &model->cloth_plans.items[cloth];
        for (int c = plan->first_corner; plan->torn != NULL && c < plan->corner_end; ++c) {
            world->torn_corners.items[model->corners.items[c].corner] = c;
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_torn_slots(const BaizeWorld *world, const ClothPlan *plan, StateOrder *order,
                                  BaizeError *error)
{
    order->can_tear = true;
    for (int k = 3 * plan->first_triangle; k < 3 * (plan->first_triangle + plan->triangles); ++k) {
        int corner = world->torn_corners.items[k];
        TRY(corner >= 0 ? ARRAY_PUSH(order->slots, corner + plan->ints.spare_offset, error)
                        : BAIZE_OK);
    }
    return BAIZE_OK;
}

static void set_ranges(const Model *model, IndexRange scenes, StateOrder *order)
{
    const ScenePlan none = {0};
    const ScenePlan *before =
        scenes.first > 0 ? &model->scene_plans.items[scenes.first - 1] : &none;
    const ScenePlan *last = &model->scene_plans.items[scenes.end - 1];
    order->scenes = scenes;
    order->cloths = (IndexRange){before->cloth_end, last->cloth_end};
    order->vertices = (IndexRange){before->vertex_end, last->vertex_end};
    order->pins = (IndexRange){before->pin_end, last->pin_end};
    order->colliders = (IndexRange){before->collider_end, last->collider_end};
    order->balls = (IndexRange){before->ball_end, last->ball_end};
    order->springs = (IndexRange){before->spring_end, last->spring_end};
    order->stitches = (IndexRange){before->stitch_end, last->stitch_end};
    order->patches = (IndexRange){before->patch_end, last->patch_end};
    order->sleep_blocks =
        (IndexRange){(size_t)before->sleep_block_end, (size_t)last->sleep_block_end};
    if (range_count(order->cloths) > 0) {
        ClothInts first = model->cloth_plans.items[order->cloths.first].ints;
        ClothInts end = model->cloth_plans.items[order->cloths.end - 1].ints;
        order->cloth_slots =
            (IndexRange){(size_t)first.first_slot, (size_t)end.first_slot + (size_t)end.slots};
    }
}

BaizeStatus state_order_create(const BaizeWorld *world, size_t scene, StateOrder *order,
                               BaizeError *error)
{
    const Model *model = &world->model;
    set_ranges(model,
               scene == ALL_SCENES ? (IndexRange){0, world_scene_count(world)}
                                   : (IndexRange){scene, scene + 1},
               order);
    TRY(ARRAY_GROW(order->slots, range_count(order->vertices), error));
    for (size_t v = 0; v < order->slots.count; ++v) {
        order->slots.items[v] = model->vertex_slots.items[order->vertices.first + v];
    }
    for (size_t c = order->cloths.first; c < order->cloths.end; ++c) {
        const ClothPlan *plan = &model->cloth_plans.items[c];
        TRY(plan->torn != NULL ? add_torn_slots(world, plan, order, error) : BAIZE_OK);
        TRY(ARRAY_APPEND(order->triangles, plan->triangle_indices, error));
    }
    for (size_t m = 0; m < model->mesh_colliders.count; ++m) {
        const MeshCollider *mesh = &model->mesh_colliders.items[m];
        bool is_wanted = !mesh->is_proxy && range_has(order->scenes, (size_t)mesh->scene);
        for (uint32_t v = 0; is_wanted && v < mesh->vertex_count; ++v) {
            TRY(ARRAY_PUSH(order->slots, mesh->first_slot + (int)v, error));
        }
    }
    for (size_t j = order->springs.first; j < order->springs.end; ++j) {
        TRY(ARRAY_PUSH(order->joints, (int)model->joint_indices.items[j].index, error));
    }
    return BAIZE_OK;
}

void state_order_free(StateOrder *order)
{
    free(order->slots.items);
    free(order->triangles.items);
    free(order->joints.items);
}

/* The capacity of a buffer along a dimension, including padding. */
static size_t extent_of(const BaizeWorld *world, Dimension per)
{
    const Model *model = &world->model;
    const size_t extents[] = {[PER_SLOT] = (size_t)model->stride,
                              [PLANES] = (size_t)model->stride,
                              [PER_TRIANGLE] = model->triangle_vertices.count,
                              [PER_BALL] = world->info.ball_count,
                              [PER_SCENE] = model->scene_plans.count,
                              [PER_CLOTH] = model->cloth_plans.count,
                              [PER_SPRING] = model->joint_indices.count,
                              [PER_STITCH] = model->stitch_indices.count,
                              [PER_RECORD] = 0};
    return extents[per];
}

size_t zeroed_records(const BaizeWorld *world, BufferId buffer)
{
    const BufferInfo *info = &BUFFER_INFO[buffer];
    const bool applies[] = {[BY_MODEL] = false,
                            [ALWAYS] = true,
                            [WITH_BALLS] = world->info.ball_count > 0,
                            [WITH_GRIPPERS] = world->info.gripper_count > 0,
                            [WITH_CONTACT] = world->model.patch_count > 0,
                            [WITH_SLEEP] = world->model.sleep_block_plans.count > 0};
    return applies[info->when] ? info->count * extent_of(world, info->per) : 0;
}

IndexRange state_range(const StateOrder *order, Dimension per)
{
    const IndexRange ranges[PLANES + 1] = {[PER_BALL] = order->balls,
                                           [PER_SCENE] = order->scenes,
                                           [PER_CLOTH] = order->cloths,
                                           [PER_SPRING] = order->springs,
                                           [PER_STITCH] = order->stitches};
    return ranges[per];
}

StateView state_view_of(const BaizeWorld *world, const StateOrder *order, BufferId buffer)
{
    const BufferInfo *info = &BUFFER_INFO[buffer];
    IndexRange range = state_range(order, info->per);
    StateView view = {.per = info->per,
                      .items = range_count(range),
                      .first = range.first,
                      .numbers = info->count * info->record_bytes /
                                 (info->holds_reals ? sizeof(Real) : sizeof(uint32_t)),
                      .number_bytes =
                          info->holds_reals ? world->backend->machine.real_bytes : sizeof(uint32_t),
                      .stride = (size_t)world->model.stride};
    if (info->per == PER_SLOT || info->per == PLANES) {
        view.items = order->slots.count;
        view.indices = order->slots.items;
    } else if (info->per == PER_TRIANGLE) {
        view.items = order->triangles.count;
        view.indices = order->triangles.items;
    } else if (info->per == PER_SPRING) {
        view.indices = order->joints.items;
    } else if (info->per == PER_STITCH && view.items > 0) {
        view.indices = world->model.stitch_indices.items + range.first;
    } else if (info->per == PER_RECORD) {
        view.items = world->backend->buffer_bytes[buffer] / (view.numbers * view.number_bytes);
    }
    view.items = world->backend->is_unused[buffer] ? 0 : view.items;
    return view;
}

StateView state_view(const BaizeWorld *world, BufferId buffer)
{
    return state_view_of(world, &world->order, buffer);
}
