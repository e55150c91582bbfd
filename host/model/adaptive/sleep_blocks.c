#include "model/adaptive/sleep_blocks.h"

#include <math.h>

static int at_most(int value, int limit)
{
    return value < limit ? value : limit;
}

static int blocks_along(int particles)
{
    return (particles + SLEEP_BLOCK_SIDE * BLOCK - 1) / (SLEEP_BLOCK_SIDE * BLOCK);
}

int sleep_block_of(const ClothPlan *plan, int slot)
{
    ClothInts ints = plan->ints;
    slot -= ints.first_slot;
    if (ints.columns == 0) {
        return plan->first_sleep_block + slot / SLEEP_BLOCK_SLOTS;
    }
    int across = GRID_BLOCKS(ints.columns);
    int x = at_most((slot % across - 1) / SLEEP_BLOCK_SIDE, blocks_along(ints.columns) - 1);
    int y =
        at_most((slot / across / BLOCK_PLACES - 1) / SLEEP_BLOCK_SIDE, blocks_along(ints.rows) - 1);
    return plan->first_sleep_block + y * blocks_along(ints.columns) + x;
}

static BaizeStatus add_block(Model *model, SleepBlock block, BaizeError *error)
{
    SleepBlockPlan plan = {.scene = model->cloth_ints.items[block.cloth].scene,
                           .cloth = block.cloth,
                           .margin = model->cloth_reals.items[block.cloth].radius};
    for (int k = 0; k < block.rows * block.width; ++k) {
        int slot = block.first + k / block.width * block.pitch + k % block.width;
        plan.particles += model->inverse_mass.items[slot] > 0;
    }
    TRY(ARRAY_PUSH(model->sleep_blocks, block, error));
    return ARRAY_PUSH(model->sleep_block_plans, plan, error);
}

static BaizeStatus add_cloth(Model *model, int cloth, BaizeError *error)
{
    ClothPlan *plan = &model->cloth_plans.items[cloth];
    ClothInts ints = plan->ints = model->cloth_ints.items[cloth];
    plan->first_sleep_block = (int)model->sleep_blocks.count;
    for (int done = 0; ints.columns == 0 && done < ints.slots; done += SLEEP_BLOCK_SLOTS) {
        int count = at_most(ints.slots - done, SLEEP_BLOCK_SLOTS);
        TRY(add_block(model, (SleepBlock){cloth, ints.first_slot + done, 1, count, 0}, error));
    }
    int across = GRID_BLOCKS(ints.columns);
    int down = GRID_BLOCKS(ints.rows);
    for (int y = 1; ints.columns > 0 && y < down - 1; y += SLEEP_BLOCK_SIDE) {
        for (int x = 1; x < across - 1; x += SLEEP_BLOCK_SIDE) {
            int first = ints.first_slot + GRID_SLOT(across, x, y, 0);
            int rows = at_most(down - 1 - y, SLEEP_BLOCK_SIDE) * BLOCK_PLACES;
            int width = at_most(across - 1 - x, SLEEP_BLOCK_SIDE);
            TRY(add_block(model, (SleepBlock){cloth, first, rows, width, across}, error));
        }
    }
    plan->sleep_block_count = (int)model->sleep_blocks.count - plan->first_sleep_block;
    return BAIZE_OK;
}

/* A block's faces extend beyond its particles by up to a stretched diagonal: allow two edges. */
static void widen_margins(Model *model, const Edge *edges, size_t count, const int *slots)
{
    const ClothPlan *plan = model->cloth_plans.items;
    for (const Edge *edge = edges; count > 0; ++edge, --count) {
        while (slots[edge->a] >= plan->ints.first_slot + plan->ints.slots) {
            ++plan;
        }
        const uint32_t ends[] = {edge->a, edge->b};
        for (size_t k = 0; plan->sleep_block_count > 0 && k < COUNT_OF(ends); ++k) {
            SleepBlockPlan *block =
                &model->sleep_block_plans.items[sleep_block_of(plan, slots[ends[k]])];
            block->margin =
                fmax(block->margin, model->cloth_reals.items[block->cloth].radius + 2 * edge->rest);
        }
    }
}

/* Gives all of a tearable cloth's blocks the widest margin: a torn particle may be in any. */
static void equalise_margins(Model *model, const ClothPlan *plan)
{
    SleepBlockPlan *sleep_blocks = model->sleep_block_plans.items + plan->first_sleep_block;
    double widest = 0;
    for (int b = 0; b < plan->sleep_block_count; ++b) {
        widest = fmax(widest, sleep_blocks[b].margin);
    }
    for (int b = 0; b < plan->sleep_block_count; ++b) {
        sleep_blocks[b].margin = widest;
    }
}

BaizeStatus sleep_blocks_add(Model *model, const BaizeScene *const *scenes, BaizeError *error)
{
    for (size_t s = 0; s < model->scene_plans.count; ++s) {
        const BaizeScene *scene = scenes[s];
        ScenePlan *plan = &model->scene_plans.items[s];
        plan->first_sleep_block = (int)model->sleep_blocks.count;
        for (uint32_t cloth = plan->first_cloth; cloth < plan->cloth_end; ++cloth) {
            TRY(baize_scene_def(scene)->sleep ? add_cloth(model, (int)cloth, error) : BAIZE_OK);
            model->cloth_plans.items[cloth].never_sleeps = baize_scene_air(scene)->gusts > 0;
        }
        for (uint32_t k = 0; k < 2 * baize_scene_spring_count(scene); ++k) {
            const BaizeSpringDef *spring = baize_scene_spring(scene, k / 2);
            const BaizeSpringEnd *end = k % 2 == 0 ? &spring->a : &spring->b;
            if (end->kind == BAIZE_END_VERTEX) {
                model->cloth_plans.items[plan->first_cloth + end->cloth].never_sleeps = true;
            }
        }
        bool may_sleep = (int)model->sleep_blocks.count > plan->first_sleep_block;
        for (size_t h = 0; may_sleep && h < model->mesh_colliders.count; ++h) {
            const MeshCollider *mesh = &model->mesh_colliders.items[h];
            SleepBlock block = {mesh->cloth, mesh->first_slot, 1, (int)mesh->vertex_count, 0};
            TRY(mesh->scene == (int)s && !mesh->is_proxy ? add_block(model, block, error)
                                                         : BAIZE_OK);
        }
        plan->sleep_block_end = (int)model->sleep_blocks.count;
    }
    if (model->sleep_blocks.count == 0) {
        return BAIZE_OK;
    }
    if (model->reports_forces) {
        return FAIL_KEY(error, "solver.sleep",
                        "forces cannot be measured with solver.sleep, since cloth that sleeps "
                        "bears on nothing; turn one of them off");
    }
    widen_margins(model, model->edges.items, model->edges.count, model->vertex_slots.items);
    widen_margins(model, model->torn_edges.items, model->torn_edges.count,
                  model->triangle_links.items);
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        if (model->cloth_plans.items[c].torn != NULL) {
            equalise_margins(model, &model->cloth_plans.items[c]);
        }
    }
    return ARRAY_GROW(model->block_motions, model->sleep_blocks.count, error);
}
