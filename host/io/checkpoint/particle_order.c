/* The order in which a checkpoint has its particles. */
#include <stdlib.h>

#include "io/checkpoint/checkpoint.h"

static BaizeStatus add_corners(Passage *passage, const ClothPlan *plan, BaizeError *error)
{
    Roll *roll = &passage->roll;
    const Corner *corners = passage_buffer(passage, BUFFER_corners);
    for (int w = plan->first_corner; w < plan->corner_end; ++w) {
        roll->corners.items[corners[w].corner] = w;
    }
    for (int k = 3 * plan->first_triangle; k < 3 * (plan->first_triangle + plan->triangles); ++k) {
        int corner = roll->corners.items[k];
        TRY(corner >= 0 ? ARRAY_PUSH(roll->slots, corner + plan->ints.spare_offset, error)
                        : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus roll_create(Passage *passage, BaizeError *error)
{
    const Model *model = &passage->world->model;
    Roll *roll = &passage->roll;
    TRY(ARRAY_APPEND(roll->slots, model->vertex_slots, error));
    TRY(ARRAY_GROW(roll->corners, model->can_tear ? 3 * model->triangle_vertices.count : 0, error));
    for (size_t k = 0; k < roll->corners.count; ++k) {
        roll->corners.items[k] = -1;
    }
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        TRY(model->cloth_plans.items[c].torn != NULL
                ? add_corners(passage, &model->cloth_plans.items[c], error)
                : BAIZE_OK);
    }
    for (size_t h = 0; h < model->mesh_colliders.count && !model->mesh_colliders.items[h].is_proxy;
         ++h) {
        for (uint32_t v = 0; v < model->mesh_colliders.items[h].vertex_count; ++v) {
            TRY(ARRAY_PUSH(roll->slots, model->mesh_colliders.items[h].first_slot + (int)v, error));
        }
    }
    TRY(ARRAY_GROW(roll->numbers, (size_t)model->stride, error));
    memset(roll->numbers.items, 0xFF, roll->numbers.count * sizeof(uint32_t));
    for (size_t n = roll->slots.count; n > 0; --n) {
        roll->numbers.items[roll->slots.items[n - 1]] = (uint32_t)n - 1;
    }
    return BAIZE_OK;
}

void roll_free(Roll *roll)
{
    free(roll->slots.items);
    free(roll->numbers.items);
    free(roll->corners.items);
}

void code_slot(const Passage *passage, size_t cloth, int *slot)
{
    Codec *codec = passage->codec;
    ClothInts ints = passage->world->model.cloth_plans.items[cloth].ints;
    uint32_t number = codec->is_reading ? 0 : passage->roll.numbers.items[*slot];
    code_index(codec, &number, passage->roll.slots.count);
    int found = passage->roll.slots.items[number];
    if (codec_require(codec, found >= ints.first_slot && found < ints.first_slot + ints.slots,
                      "a particle is not of its cloth")) {
        *slot = found;
    }
}
