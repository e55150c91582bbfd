#include "model/contact/seam_positions.h"

#include "model/contact/patches.h"

/* An edge spans two seams if its ends' seam positions are over this many edge lengths apart. */
#define MAX_SPREAD 3

static Real *place_of(const Model *model, int slot)
{
    return model->seam_positions.items + 4 * (size_t)slot;
}

static bool has_part(StitchReals reals, int k)
{
    return k == 0 || (k == 1 ? reals.along < 1 : reals.along > 0);
}

static void put_place(Real *place, Vec3 at)
{
    bool is_same = place[3] == SEAM_PLAIN && square(sub(splat3(place), at)) == 0;
    place[3] = place[3] == SEAM_NONE || is_same ? SEAM_PLAIN : SEAM_JUNCTION;
    store3(place, 1, at);
}

static void place_stitch(const Model *model, size_t index)
{
    const int *slots = model->stitches.items[index].slots;
    StitchReals reals = model->stitch_reals.items[index];
    Vec3 from = start_of(model, slots[1]);
    put_place(place_of(model, slots[0]),
              add_scaled(from, sub(start_of(model, slots[2]), from), reals.along));
    for (int k = 1; k < 3; ++k) {
        if (has_part(reals, k)) {
            put_place(place_of(model, slots[k]), start_of(model, slots[k]));
        }
    }
}

/* A vertex that is sewn to a junction is part of the junction. */
static void spread_knot(const Model *model, size_t index)
{
    const int *slots = model->stitches.items[index].slots;
    StitchReals reals = model->stitch_reals.items[index];
    for (int k = 1; k < 3; ++k) {
        if (has_part(reals, k) && place_of(model, slots[k])[3] == SEAM_JUNCTION) {
            place_of(model, slots[0])[3] = SEAM_JUNCTION;
        }
    }
}

static void find_corners(const Model *model, size_t p)
{
    const PatchShape *shape = patch_shape(model, p);
    for (int i = 0; i < 3 * shape->counts[FEATURE_TRIANGLE]; ++i) {
        unsigned triangle = shape->features[FEATURE_TRIANGLE][i / 3];
        int a = patch_slot(model, p, triangle >> 8 * (i % 3));
        int b = patch_slot(model, p, triangle >> 8 * ((i + 1) % 3));
        Real *places[2] = {place_of(model, a), place_of(model, b)};
        if (places[0][3] != SEAM_NONE && places[1][3] != SEAM_NONE &&
            length_of(sub(splat3(places[0]), splat3(places[1]))) >
                MAX_SPREAD * length_of(sub(start_of(model, a), start_of(model, b)))) {
            places[0][3] = places[1][3] = SEAM_JUNCTION;
        }
    }
}

BaizeStatus seam_positions_add(Model *model, BaizeError *error)
{
    TRY(ARRAY_GROW(model->seam_positions, 4 * (size_t)model->stride, error));
    for (size_t i = 0; i < model->stitches.count; ++i) {
        place_stitch(model, i);
    }
    for (size_t p = 0; p < model->patch_count; ++p) {
        find_corners(model, p);
    }
    for (size_t i = 0; i < model->stitches.count; ++i) {
        spread_knot(model, i);
    }
    for (size_t p = 0; p < model->patch_count; ++p) {
        Patch *patch = &model->patches.items[p];
        for (int v = 0; v < patch_shape(model, p)->vertex_count; ++v) {
            bool is_knot = place_of(model, patch_slot(model, p, v))[3] == SEAM_JUNCTION;
            patch->sewn |= (int)((unsigned)is_knot << v);
        }
    }
    return BAIZE_OK;
}
