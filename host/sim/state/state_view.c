#include "sim/state/state_view.h"

#include <stdlib.h>

static BaizeStatus add_torn_slots(const Model *model, const ClothPlan *plan, StateOrder *order,
                                  BaizeError *error)
{
    for (int c = plan->first_corner; c < plan->corner_end; ++c) {
        order->corners.items[model->corners.items[c].corner] = c;
    }
    for (int k = 3 * plan->first_triangle; k < 3 * (plan->first_triangle + plan->triangles); ++k) {
        int corner = order->corners.items[k];
        TRY(corner >= 0 ? ARRAY_PUSH(order->slots, corner + plan->ints.spare_offset, error)
                        : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus state_order_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    StateOrder *order = &world->order;
    TRY(ARRAY_APPEND(order->slots, model->vertex_slots, error));
    TRY(ARRAY_GROW(order->corners, model->can_tear ? 3 * model->triangle_vertices.count : 0,
                   error));
    for (size_t k = 0; k < order->corners.count; ++k) {
        order->corners.items[k] = -1;
    }
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        const ClothPlan *plan = &model->cloth_plans.items[c];
        TRY(plan->torn != NULL ? add_torn_slots(model, plan, order, error) : BAIZE_OK);
        TRY(ARRAY_APPEND(order->triangles, plan->triangle_indices, error));
    }
    for (size_t m = 0; m < model->mesh_colliders.count; ++m) {
        const MeshCollider *mesh = &model->mesh_colliders.items[m];
        for (uint32_t v = 0; !mesh->is_proxy && v < mesh->vertex_count; ++v) {
            TRY(ARRAY_PUSH(order->slots, mesh->first_slot + (int)v, error));
        }
    }
    for (size_t j = 0; j < model->joint_indices.count; ++j) {
        TRY(ARRAY_PUSH(order->springs, (int)model->joint_indices.items[j].index, error));
    }
    return BAIZE_OK;
}

void state_order_free(StateOrder *order)
{
    free(order->slots.items);
    free(order->triangles.items);
    free(order->springs.items);
    free(order->corners.items);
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

StateView state_view(const BaizeWorld *world, BufferId buffer)
{
    const BufferInfo *info = &BUFFER_INFO[buffer];
    const StateOrder *order = &world->order;
    StateView view = {.per = info->per,
                      .items = extent_of(world, info->per),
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
        view.indices = order->springs.items;
    } else if (info->per == PER_STITCH) {
        view.indices = world->model.stitch_indices.items;
    } else if (info->per == PER_RECORD) {
        view.items = world->backend->buffer_bytes[buffer] / (view.numbers * view.number_bytes);
    }
    view.items = world->backend->is_unused[buffer] ? 0 : view.items;
    return view;
}
