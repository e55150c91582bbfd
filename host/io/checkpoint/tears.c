/* How cloth has torn: the particle at each corner, and whether the edge across from it is still a
 * hinge. A reader works the rest out, as kernels/cloth/tear.cl would have left it. */
#include "io/checkpoint/checkpoint.h"

typedef struct Topology {
    int *links;
    Wedge *wedges;
    int *patch_slots; /* NULL if nothing has contact */
    const WedgeRange *ranges;
    const int *wedge_places;
    const Patch *patches;
    const PatchShape *shapes;
} Topology;

static void code_triangle(const Passage *passage, const Topology *topology, size_t cloth, int t)
{
    Codec *codec = passage->codec;
    const int *wedges = passage->roll.wedges.items + 3 * t;
    int before[3];
    int after[3];
    for (int k = 0; k < 3; ++k) {
        int *links = topology->links + TRIANGLE_AT(t, LINK_FIELDS, k);
        before[k] = after[k] = links[LINK_SLOT * MAX_LANES];
        bool is_hinge = links[LINK_NEIGHBOUR * MAX_LANES] != 0;
        if (wedges[k] >= 0) {
            code_slot(passage, cloth, &after[k]);
            code_flag(codec, &is_hinge);
        }
        if (codec_require(codec,
                          memcmp(&topology->ranges[before[k]], &topology->ranges[after[k]],
                                 sizeof(WedgeRange)) == 0,
                          "a corner has left its vertex")) {
            links[LINK_SLOT * MAX_LANES] = after[k];
            links[LINK_NEIGHBOUR * MAX_LANES] *= is_hinge;
            links[LINK_MOMENT * MAX_LANES] *= is_hinge;
        }
    }
    for (int k = 0; k < 3 && codec_is_sound(codec); ++k) {
        for (int end = 0; wedges[k] >= 0 && end < 2; ++end) {
            Wedge *wedge = &topology->wedges[wedges[k]];
            wedge->own = after[k];
            wedge->slots[end] =
                after[wedge->slots[end] == before[(k + 1) % 3] ? (k + 1) % 3 : (k + 2) % 3];
        }
    }
}

/* The patches at a vertex that has parted have an edge of the cloth. */
static void mend_patches(const Topology *topology, int wedge)
{
    int slot = topology->wedges[wedge].own;
    int place = topology->wedge_places[wedge];
    bool has_parted = false;
    for (int other = topology->ranges[slot].first; other < topology->ranges[slot].end; ++other) {
        has_parted = has_parted || topology->wedges[other].own != slot;
    }
    if (place < 0 || !has_parted) {
        return;
    }
    int row = place / MAX_LANES % (PATCH_VERTICES + 1);
    int patch = place / (MAX_LANES * (PATCH_VERTICES + 1)) * MAX_LANES + place % MAX_LANES;
    topology->patch_slots[place] = slot;
    for (int v = topology->shapes[topology->patches[patch].shape].vertex_count;
         row == 0 && v < PATCH_VERTICES; ++v) {
        topology->patch_slots[PATCH_AT(patch, v)] = slot;
    }
    topology->patch_slots[PATCH_AT(patch, PATCH_RIM)] |= RIM_TANGLED;
}

BaizeStatus code_tears(const Passage *passage, BaizeError *error)
{
    BaizeWorld *world = passage->world;
    if (!world->model.can_tear || !codec_enter_needed(passage->codec, "tears")) {
        return BAIZE_OK;
    }
    const Loan loans[] = {{BUFFER_wedge_ranges, ACCESS_READ},
                          {BUFFER_wedge_places, ACCESS_READ},
                          {BUFFER_patches, ACCESS_READ},
                          {BUFFER_patch_shapes, ACCESS_READ}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    const Topology topology = {snapshot_buffer(world, passage->snapshot, BUFFER_triangle_links),
                               snapshot_buffer(world, passage->snapshot, BUFFER_wedges),
                               snapshot_buffer(world, passage->snapshot, BUFFER_patch_slots),
                               data[0],
                               data[1],
                               data[2],
                               data[3]};
    for (size_t c = 0; c < world->model.plans.count; ++c) {
        const ClothPlan *plan = &world->model.plans.items[c];
        for (int t = 0; plan->torn != NULL && t < plan->triangles; ++t) {
            code_triangle(passage, &topology, c, plan->first_triangle + t);
        }
        for (int w = plan->first_wedge; topology.patch_slots != NULL && w < plan->wedge_end; ++w) {
            mend_patches(&topology, w);
        }
    }
    codec_leave(passage->codec);
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}
