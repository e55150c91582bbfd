#include "model/contact/joined_patches.h"

#include <stdlib.h>

#include "model/contact/patches.h"

/* Enough to go round a corner where four panels meet. */
#define JOINED_HOPS 4

/* An adjacency entry: from a slot to a neighbouring slot, or to a patch that contains it. */
typedef struct Link {
    int from;
    int to;
} Link;

typedef ARRAY(Link) Links;

typedef struct Graph {
    Links neighbours;
    Links patches;
    ARRAY(int) slot_seen; /* 1 + the patch whose search last visited it */
    ARRAY(int) patch_seen;
    ARRAY(int) queue;
} Graph;

static int compare_links(const void *first, const void *second)
{
    const Link *a = first;
    const Link *b = second;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static const Link *first_from(const Links *links, int slot)
{
    size_t low = 0;
    for (size_t high = links->count; low < high;) {
        size_t middle = (low + high) / 2;
        low = links->items[middle].from < slot ? middle + 1 : low;
        high = links->items[middle].from < slot ? high : middle;
    }
    return links->items + low;
}

// NOLINTBEGIN(bugprone-macro-parentheses): declares link
#define FOR_LINKS(link, links, slot)                                                               \
    for (const Link *link = first_from(links, slot);                                               \
         link < (links)->items + (links)->count && link->from == (slot); ++link)
// NOLINTEND(bugprone-macro-parentheses)

static BaizeStatus join(Graph *graph, int a, int b, BaizeError *error)
{
    TRY(ARRAY_PUSH(graph->neighbours, ((Link){a, b}), error));
    return ARRAY_PUSH(graph->neighbours, ((Link){b, a}), error);
}

static bool is_near_seam(const Model *model, int p)
{
    return model->patch_reals.items[p].extent >= NO_SEAM;
}

static BaizeStatus add_patch(const Model *model, int p, Graph *graph, BaizeError *error)
{
    const PatchShape *shape = patch_shape(model, p);
    for (int v = 0; v < shape->vertex_count; ++v) {
        TRY(ARRAY_PUSH(graph->patches, ((Link){patch_slot(model, p, v), p}), error));
    }
    for (int i = 0; i < 3 * shape->counts[FEATURE_TRIANGLE]; ++i) {
        unsigned triangle = shape->features[FEATURE_TRIANGLE][i / 3];
        TRY(join(graph, patch_slot(model, p, triangle >> 8 * (i % 3)),
                 patch_slot(model, p, triangle >> 8 * ((i + 1) % 3)), error));
    }
    return BAIZE_OK;
}

static BaizeStatus fill_graph(const Model *model, Graph *graph, BaizeError *error)
{
    for (int p = 0; p < (int)model->patch_count; ++p) {
        TRY(is_near_seam(model, p) ? add_patch(model, p, graph, error) : BAIZE_OK);
    }
    for (size_t i = 0; i < 2 * model->stitches.count; ++i) {
        const int *slots = model->stitches.items[i / 2].slots;
        TRY(join(graph, slots[0], slots[1 + i % 2], error));
    }
    if (graph->patches.count > 0) {
        qsort(graph->neighbours.items, graph->neighbours.count, sizeof(Link), compare_links);
        qsort(graph->patches.items, graph->patches.count, sizeof(Link), compare_links);
    }
    TRY(ARRAY_GROW(graph->slot_seen, (size_t)model->stride, error));
    return ARRAY_GROW(graph->patch_seen, model->patch_count, error);
}

static BaizeStatus visit(Model *model, Graph *graph, int p, int slot, BaizeError *error)
{
    if (graph->slot_seen.items[slot] == p + 1) {
        return BAIZE_OK;
    }
    graph->slot_seen.items[slot] = p + 1;
    FOR_LINKS (link, &graph->patches, slot) {
        int *seen = &graph->patch_seen.items[link->to];
        TRY(*seen != p + 1 ? ARRAY_PUSH(model->joined_patches, link->to, error) : BAIZE_OK);
        *seen = p + 1;
    }
    return ARRAY_PUSH(graph->queue, slot, error);
}

static BaizeStatus search_from(Model *model, Graph *graph, int p, BaizeError *error)
{
    Patch *patch = &model->patches.items[p];
    patch->first_joined = (int)model->joined_patches.count;
    graph->queue.count = 0;
    for (int v = 0; v < patch_shape(model, p)->vertex_count; ++v) {
        TRY(visit(model, graph, p, patch_slot(model, p, v), error));
    }
    size_t next = 0;
    for (int hop = 0; hop < JOINED_HOPS; ++hop) {
        for (size_t end = graph->queue.count; next < end; ++next) {
            int slot = graph->queue.items[next];
            FOR_LINKS (link, &graph->neighbours, slot) {
                TRY(visit(model, graph, p, link->to, error));
            }
        }
    }
    patch->joined_end = (int)model->joined_patches.count;
    return BAIZE_OK;
}

BaizeStatus joined_patches_add(Model *model, BaizeError *error)
{
    Graph graph = {0};
    BaizeStatus status = fill_graph(model, &graph, error);
    for (int p = 0; status == BAIZE_OK && p < (int)model->patch_count; ++p) {
        status = is_near_seam(model, p) ? search_from(model, &graph, p, error) : BAIZE_OK;
    }
    free(graph.neighbours.items);
    free(graph.patches.items);
    free(graph.slot_seen.items);
    free(graph.patch_seen.items);
    free(graph.queue.items);
    return status;
}
