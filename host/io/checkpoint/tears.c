/* The topology of torn cloth: the particle at each corner, and whether the opposite edge is still a
 * hinge. A reader derives the rest, as kernels/cloth/tear.cl would have left it. */
#include "io/checkpoint/sections.h"

/* `fixed` has the mapped buffers that tearing does not change. */
static void code_triangle(const Archive *archive, const MappedBuffers *fixed, size_t cloth, int t)
{
    Codec *codec = archive->codec;
    const int *corners = archive->world->torn_corners.items + 3 * t;
    int before[3];
    int after[3];
    for (int k = 0; k < 3; ++k) {
        int *links = archive->buffers.triangle_links + TRIANGLE_AT(t, LINK_FIELDS, k);
        before[k] = after[k] = links[LINK_SLOT * MAX_LANES];
        bool is_hinge = links[LINK_NEIGHBOUR * MAX_LANES] != 0;
        if (corners[k] >= 0) {
            code_slot(archive, cloth, &after[k]);
            code_flag(codec, &is_hinge);
        }
        if (codec_require(codec,
                          memcmp(&fixed->corner_ranges[before[k]], &fixed->corner_ranges[after[k]],
                                 sizeof(CornerRange)) == 0,
                          "a corner has left its vertex")) {
            links[LINK_SLOT * MAX_LANES] = after[k];
            links[LINK_NEIGHBOUR * MAX_LANES] *= is_hinge;
            links[LINK_MOMENT * MAX_LANES] *= is_hinge;
        }
    }
    for (int k = 0; k < 3 && codec_is_ok(codec); ++k) {
        for (int end = 0; corners[k] >= 0 && end < 2; ++end) {
            Corner *corner = &archive->buffers.corners[corners[k]];
            corner->own = after[k];
            corner->slots[end] =
                after[corner->slots[end] == before[(k + 1) % 3] ? (k + 1) % 3 : (k + 2) % 3];
        }
    }
}

/* If a corner's vertex has split, updates the slot in its contact patch and flags the patch as
 * having a cloth boundary. */
static void update_patch(const MappedBuffers *state, const MappedBuffers *fixed, int corner)
{
    int slot = state->corners[corner].own;
    int index = fixed->corner_patch_slots[corner];
    bool is_split = false;
    for (int other = fixed->corner_ranges[slot].first; other < fixed->corner_ranges[slot].end;
         ++other) {
        is_split = is_split || state->corners[other].own != slot;
    }
    if (index < 0 || !is_split) {
        return;
    }
    int row = index / MAX_LANES % (PATCH_VERTICES + 1);
    int patch = index / (MAX_LANES * (PATCH_VERTICES + 1)) * MAX_LANES + index % MAX_LANES;
    state->patch_slots[index] = slot;
    for (int v = fixed->patch_shapes[fixed->patches[patch].shape].vertex_count;
         row == 0 && v < PATCH_VERTICES; ++v) {
        state->patch_slots[PATCH_AT(patch, v)] = slot;
    }
    state->patch_slots[PATCH_AT(patch, PATCH_RIM)] |= RIM_TANGLED;
}

BaizeStatus code_tears(const Archive *archive, BaizeError *error)
{
    BaizeWorld *world = archive->world;
    if (!archive->order->can_tear || !codec_enter_required(archive->codec, "tears")) {
        return BAIZE_OK;
    }
    MappedBuffers fixed;
    TRY(MAP_BUFFERS(world->backend, &fixed, error, READING(corner_ranges),
                    READING(corner_patch_slots), READING(patches), READING(patch_shapes)));
    for (size_t c = archive->order->cloths.first; c < archive->order->cloths.end; ++c) {
        const ClothPlan *plan = &world->model.cloth_plans.items[c];
        for (int t = 0; plan->torn != NULL && t < plan->triangles; ++t) {
            code_triangle(archive, &fixed, c, plan->first_triangle + t);
        }
        for (int k = plan->first_corner;
             archive->buffers.patch_slots != NULL && k < plan->corner_end; ++k) {
            update_patch(&archive->buffers, &fixed, k);
        }
    }
    codec_leave(archive->codec);
    return backend_unmap(&fixed, BAIZE_OK, error);
}
