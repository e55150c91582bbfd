#include "model/contact/rest_proximity.h"

#include "model/contact/patches.h"

/* Seam distances spread over at least this many edges, which is more than any thickness. */
#define SEAM_RINGS 8
/* The slope at which the thickness tapers towards a seam, as if pressed. A pleat that is caught in
 * the seam then holds it open less. */
#define SEAM_TAPER 0.1

static Real *proximity_of(const Model *model, int slot)
{
    return model->rest_proximity.items + 4 * (size_t)slot;
}

static void spread_over_triangles(const Model *model, size_t p)
{
    const PatchShape *shape = patch_shape(model, p);
    for (int t = 0; t < shape->counts[FEATURE_TRIANGLE]; ++t) {
        unsigned triangle = shape->features[FEATURE_TRIANGLE][t];
        for (int k = 0; k < 9; ++k) {
            const Real *from = proximity_of(model, patch_slot(model, p, triangle >> 8 * (k / 3)));
            Real *to = proximity_of(model, patch_slot(model, p, triangle >> 8 * (k % 3)));
            if (from[3] < to[3]) {
                to[3] =
                    fmin(to[3], from[3] + SEAM_TAPER * length_of(sub(splat3(to), splat3(from))));
            }
        }
    }
}

static void enclose_patch(const Model *model, size_t p)
{
    PatchReals *reals = &model->patch_reals.items[p];
    int count = patch_shape(model, p)->vertex_count;
    Vec3 middle = zero3();
    for (int v = 0; v < count; ++v) {
        middle = add_scaled(middle, start_position(model, patch_slot(model, p, v)), 1.0 / count);
    }
    store3(reals->middle, 1, middle);
    for (int v = 0; v < count; ++v) {
        const Real *proximity = proximity_of(model, patch_slot(model, p, v));
        reals->extent = fmax(reals->extent, proximity[3] < 4 * reals->radius
                                                ? NO_SEAM
                                                : length_of(sub(splat3(proximity), middle)));
    }
}

BaizeStatus rest_proximity_add(Model *model, BaizeError *error)
{
    TRY(ARRAY_GROW(model->rest_proximity, 4 * (size_t)model->stride, error));
    for (int slot = 0; slot < model->stride; ++slot) {
        store3(proximity_of(model, slot), 1, start_position(model, slot));
        proximity_of(model, slot)[3] = NO_SEAM;
    }
    for (size_t i = 0; i < model->stitches.count; ++i) {
        double along = model->stitch_reals.items[i].along;
        const bool is_sewn[] = {true, (along < 1), (along > 0)};
        for (int k = 0; k < 3; ++k) {
            Real *proximity = proximity_of(model, model->stitches.items[i].slots[k]);
            proximity[3] = is_sewn[k] ? 0 : proximity[3];
        }
    }
    for (size_t turn = 0; model->stitches.count > 0 && turn < SEAM_RINGS * model->patches.count;
         ++turn) {
        spread_over_triangles(model, turn % model->patches.count);
    }
    for (size_t p = 0; p < model->patches.count; ++p) {
        enclose_patch(model, p);
    }
    /* A particle split off by a tear shares its vertex's rest position, so they never collide. */
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        ClothInts cloth = model->cloth_ints.items[c];
        bool tears = model->cloth_plans.items[c].torn != NULL;
        for (int slot = cloth.first_slot; tears && slot < cloth.first_slot + cloth.slots; ++slot) {
            CornerRange range = model->corner_ranges.items[slot];
            if (range.first < range.end) {
                memmove(proximity_of(model, slot),
                        proximity_of(model, model->corners.items[range.first].own),
                        4 * sizeof(Real));
            }
        }
    }
    return BAIZE_OK;
}
