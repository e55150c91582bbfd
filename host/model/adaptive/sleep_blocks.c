#include "model/adaptive/sleep_blocks.h"

#include <math.h>

static int at_most(int value, int limit)
{
    return value < limit ? value : limit;
}

static int beds_along(int particles)
{
    return (particles + BED_BLOCKS * BLOCK - 1) / (BED_BLOCKS * BLOCK);
}

int bed_of_slot(const ClothPlan *plan, int slot)
{
    ClothInts ints = plan->ints;
    slot -= ints.first_slot;
    if (ints.columns == 0) {
        return plan->first_bed + slot / BED_SLOTS;
    }
    int across = GRID_BLOCKS(ints.columns);
    int x = at_most((slot % across - 1) / BED_BLOCKS, beds_along(ints.columns) - 1);
    int y = at_most((slot / across / BLOCK_PLACES - 1) / BED_BLOCKS, beds_along(ints.rows) - 1);
    return plan->first_bed + y * beds_along(ints.columns) + x;
}

static BaizeStatus add_bed(Model *model, Bed bed, BaizeError *error)
{
    BedPlan plan = {.scene = model->cloth_ints.items[bed.cloth].scene,
                    .cloth = bed.cloth,
                    .margin = model->cloth_reals.items[bed.cloth].radius};
    for (int k = 0; k < bed.rows * bed.width; ++k) {
        int slot = bed.first + k / bed.width * bed.pitch + k % bed.width;
        plan.particles += model->inverse_mass.items[slot] > 0;
    }
    TRY(ARRAY_PUSH(model->beds, bed, error));
    return ARRAY_PUSH(model->bed_plans, plan, error);
}

static BaizeStatus add_cloth(Model *model, int cloth, BaizeError *error)
{
    ClothPlan *plan = &model->plans.items[cloth];
    ClothInts ints = plan->ints = model->cloth_ints.items[cloth];
    plan->first_bed = (int)model->beds.count;
    for (int done = 0; ints.columns == 0 && done < ints.slots; done += BED_SLOTS) {
        int count = at_most(ints.slots - done, BED_SLOTS);
        TRY(add_bed(model, (Bed){cloth, ints.first_slot + done, 1, count, 0}, error));
    }
    int across = GRID_BLOCKS(ints.columns);
    int down = GRID_BLOCKS(ints.rows);
    for (int y = 1; ints.columns > 0 && y < down - 1; y += BED_BLOCKS) {
        for (int x = 1; x < across - 1; x += BED_BLOCKS) {
            TRY(add_bed(model,
                        (Bed){cloth, ints.first_slot + GRID_SLOT(across, x, y, 0),
                              at_most(down - 1 - y, BED_BLOCKS) * BLOCK_PLACES,
                              at_most(across - 1 - x, BED_BLOCKS), across},
                        error));
        }
    }
    plan->bed_count = (int)model->beds.count - plan->first_bed;
    return BAIZE_OK;
}

/* The faces at a bed's particles reach beyond them: by a diagonal, and they may be stretched. */
static void widen_margins(Model *model, const Edge *edges, size_t count, const int *slots)
{
    const ClothPlan *plan = model->plans.items;
    for (const Edge *edge = edges; count > 0; ++edge, --count) {
        while (slots[edge->a] >= plan->ints.first_slot + plan->ints.slots) {
            ++plan;
        }
        const uint32_t ends[] = {edge->a, edge->b};
        for (size_t k = 0; plan->bed_count > 0 && k < COUNT_OF(ends); ++k) {
            BedPlan *bed = &model->bed_plans.items[bed_of_slot(plan, slots[ends[k]])];
            bed->margin =
                fmax(bed->margin, model->cloth_reals.items[bed->cloth].radius + 2 * edge->rest);
        }
    }
}

/* A scrap's particles may be in any of the spare slots. */
static void level_margins(Model *model, const ClothPlan *plan)
{
    BedPlan *beds = model->bed_plans.items + plan->first_bed;
    double widest = 0;
    for (int b = 0; b < plan->bed_count; ++b) {
        widest = fmax(widest, beds[b].margin);
    }
    for (int b = 0; b < plan->bed_count; ++b) {
        beds[b].margin = widest;
    }
}

BaizeStatus beds_add(Model *model, const BaizeScene *const *scenes, BaizeError *error)
{
    size_t cloth = 0;
    for (size_t s = 0; s < model->clocks.count; ++s) {
        const BaizeScene *scene = scenes[s];
        SceneClock *clock = &model->clocks.items[s];
        size_t first_cloth = cloth;
        clock->first_bed = (int)model->beds.count;
        for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c, ++cloth) {
            TRY(baize_scene_def(scene)->sleep ? add_cloth(model, (int)cloth, error) : BAIZE_OK);
            model->plans.items[cloth].never_sleeps = baize_scene_air(scene)->gusts > 0;
        }
        for (uint32_t k = 0; k < 2 * baize_scene_spring_count(scene); ++k) {
            const BaizeSpringDef *spring = baize_scene_spring(scene, k / 2);
            const BaizeSpringEnd *end = k % 2 == 0 ? &spring->a : &spring->b;
            if (end->kind == BAIZE_END_VERTEX) {
                model->plans.items[first_cloth + end->cloth].never_sleeps = true;
            }
        }
        for (size_t h = 0; (int)model->beds.count > clock->first_bed && h < model->hulls.count;
             ++h) {
            const Hull *hull = &model->hulls.items[h];
            Bed bed = {hull->cloth, hull->first_slot, 1, (int)hull->vertex_count, 0};
            TRY(hull->scene == (int)s && !hull->is_proxy ? add_bed(model, bed, error) : BAIZE_OK);
        }
        clock->bed_end = (int)model->beds.count;
    }
    if (model->beds.count == 0) {
        return BAIZE_OK;
    }
    if (model->measures_forces) {
        return FAIL_KEY(error, "solver.sleep",
                        "forces cannot be measured with solver.sleep, since cloth that sleeps "
                        "bears on nothing; turn one of them off");
    }
    widen_margins(model, model->edges.items, model->edges.count, model->vertex_slots.items);
    widen_margins(model, model->torn_edges.items, model->torn_edges.count,
                  model->triangle_links.items);
    for (size_t c = 0; c < model->plans.count; ++c) {
        if (model->plans.items[c].torn != NULL) {
            level_margins(model, &model->plans.items[c]);
        }
    }
    TRY(ARRAY_GROW(model->sightings, model->beds.count, error));
    return ARRAY_GROW(model->slumber, SLUMBER_PLANES * (size_t)model->stride, error);
}
