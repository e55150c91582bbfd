/* How cloth has torn: the particle at each corner, and whether the edge across from it is still a
 * hinge. A reader works the rest out, as kernels/cloth/tear.cl would have left it. */
#include "io/checkpoint/sections.h"

typedef struct Topology {
    int *links;
    Corner *corners;
    int *patch_slots; /* NULL if nothing has contact */
    const CornerRange *ranges;
    const int *corner_patch_slots;
    const Patch *patches;
    const PatchShape *shapes;
} Topology;

static void code_triangle(const Archive *archive, const Topology *topology, size_t cloth, int t)
{
    Codec *codec = archive->codec;
    const int *corners = archive->world->order.corners.items + 3 * t;
    int before[3];
    int after[3];
    for (int k = 0; k < 3; ++k) {
        int *links = topology->links + TRIANGLE_AT(t, LINK_FIELDS, k);
        before[k] = after[k] = links[LINK_SLOT * MAX_LANES];
        bool is_hinge = links[LINK_NEIGHBOUR * MAX_LANES] != 0;
        if (corners[k] >= 0) {
            code_slot(archive, cloth, &after[k]);
            code_flag(codec, &is_hinge);
        }
        if (codec_require(codec,
                          memcmp(&topology->ranges[before[k]], &topology->ranges[after[k]],
                                 sizeof(CornerRange)) == 0,
                          "a corner has left its vertex")) {
            links[LINK_SLOT * MAX_LANES] = after[k];
            links[LINK_NEIGHBOUR * MAX_LANES] *= is_hinge;
            links[LINK_MOMENT * MAX_LANES] *= is_hinge;
        }
    }
    for (int k = 0; k < 3 && codec_is_ok(codec); ++k) {
        for (int end = 0; corners[k] >= 0 && end < 2; ++end) {
            Corner *corner = &topology->corners[corners[k]];
            corner->own = after[k];
            corner->slots[end] =
                after[corner->slots[end] == before[(k + 1) % 3] ? (k + 1) % 3 : (k + 2) % 3];
        }
    }
}

/* The patches at a vertex that has parted have an edge of the cloth. */
static void update_patch(const Topology *topology, int corner)
{
    int slot = topology->corners[corner].own;
    int place = topology->corner_patch_slots[corner];
    bool is_split = false;
    for (int other = topology->ranges[slot].first; other < topology->ranges[slot].end; ++other) {
        is_split = is_split || topology->corners[other].own != slot;
    }
    if (place < 0 || !is_split) {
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

BaizeStatus code_tears(const Archive *archive, BaizeError *error)
{
    BaizeWorld *world = archive->world;
    if (!world->model.can_tear || !codec_enter_required(archive->codec, "tears")) {
        return BAIZE_OK;
    }
    const Mapping mappings[] = {{BUFFER_corner_ranges, ACCESS_READ},
                                {BUFFER_corner_patch_slots, ACCESS_READ},
                                {BUFFER_patches, ACCESS_READ},
                                {BUFFER_patch_shapes, ACCESS_READ}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    const Topology topology = {snapshot_buffer(world, archive->snapshot, BUFFER_triangle_links),
                               snapshot_buffer(world, archive->snapshot, BUFFER_corners),
                               snapshot_buffer(world, archive->snapshot, BUFFER_patch_slots),
                               data[0],
                               data[1],
                               data[2],
                               data[3]};
    for (size_t c = 0; c < world->model.cloth_plans.count; ++c) {
        const ClothPlan *plan = &world->model.cloth_plans.items[c];
        for (int t = 0; plan->torn != NULL && t < plan->triangles; ++t) {
            code_triangle(archive, &topology, c, plan->first_triangle + t);
        }
        for (int w = plan->first_corner; topology.patch_slots != NULL && w < plan->corner_end;
             ++w) {
            update_patch(&topology, w);
        }
    }
    codec_leave(archive->codec);
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}
