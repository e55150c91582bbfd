#include "mesh/edge_collapse.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/bvh.h"
#include "mesh/median_split.h"

static void list_fans(Decimation *mesh)
{
    uint32_t *starts = mesh->fan_starts;
    memset(starts, 0, ((size_t)mesh->vertex_count + 2) * sizeof *starts);
    size_t corners = 3 * (size_t)mesh->triangle_count;
    for (size_t k = 0; k < corners; ++k) {
        starts[mesh->corners[k] + 2] += !is_gone(mesh, (uint32_t)(k / 3));
    }
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        starts[v + 2] += starts[v + 1];
    }
    for (size_t k = 0; k < corners; ++k) {
        if (!is_gone(mesh, (uint32_t)(k / 3))) {
            mesh->fans[starts[mesh->corners[k] + 1]++] = (uint32_t)(k / 3);
        }
    }
}

static uint32_t index_in(const Ring *ring, uint32_t vertex)
{
    uint32_t at = 0;
    while (at < ring->count && ring->vertices[at] != vertex) {
        ++at;
    }
    return at;
}

static Ring ring_of(const Decimation *mesh, uint32_t vertex)
{
    Ring ring = {0};
    for (uint32_t f = mesh->fan_starts[vertex]; f < mesh->fan_starts[vertex + 1]; ++f) {
        for (size_t k = 0; k < 3 && !is_gone(mesh, mesh->fans[f]); ++k) {
            uint32_t other = mesh->corners[3 * (size_t)mesh->fans[f] + k];
            uint32_t at = index_in(&ring, other);
            if (other != vertex && at == MAX_NEIGHBOURS) {
                return (Ring){.count = MAX_NEIGHBOURS + 1};
            }
            if (other != vertex) {
                ring.count += at == ring.count;
                ring.vertices[at] = other;
                ++ring.shared[at];
            }
        }
    }
    return ring;
}

/* A boundary vertex may collapse only along the boundary. Also sets collapse->behind. */
static bool keeps_boundary(Collapse *collapse)
{
    const Ring *ring = &collapse->ring;
    uint32_t ends = 0;
    for (uint32_t i = 0; i < ring->count; ++i) {
        ends += ring->shared[i] == 1 ? 1 : ring->shared[i] == 2 ? 0 : 3;
        if (ring->shared[i] == 1 && ring->vertices[i] != collapse->to) {
            collapse->behind = ring->vertices[i];
        }
    }
    return ends == 0 || (ends == 2 && ring->shared[index_in(ring, collapse->to)] == 1);
}

/* The link condition: the ends' only common neighbours are the tips of the removed triangles, and
 * each tip keeps another triangle. */
static bool keeps_topology(const Decimation *mesh, const Ring *ring, uint32_t to)
{
    Ring other = ring_of(mesh, to);
    uint32_t common = 0;
    for (uint32_t i = 0; other.count <= MAX_NEIGHBOURS && i < ring->count; ++i) {
        uint32_t at = index_in(&other, ring->vertices[i]);
        if (at < other.count) {
            common += ring->shared[i] + other.shared[at] > 2 ? 1 : MAX_NEIGHBOURS;
        }
    }
    return common == ring->shared[index_in(ring, to)];
}

static double score_of(const Decimation *mesh, uint32_t from, uint32_t to, const CollapseRule *rule)
{
    Collapse collapse = {from, to, to, ring_of(mesh, from)};
    const Ring *ring = &collapse.ring;
    if ((mesh->labels[from] != 0 && mesh->labels[from] != mesh->labels[to]) ||
        ring->count > MAX_NEIGHBOURS || index_in(ring, to) == ring->count ||
        !keeps_boundary(&collapse) || !keeps_topology(mesh, ring, to)) {
        return 0;
    }
    return rule->score(rule, mesh, &collapse);
}

void collapsed_corners(const Decimation *mesh, uint32_t triangle, uint32_t from, uint32_t to,
                       Vec3 points[3])
{
    const uint32_t *corners = mesh->corners + 3 * (size_t)triangle;
    for (int k = 0; k < 3; ++k) {
        points[k] = decimation_point(mesh, corners[k] == from ? to : corners[k]);
    }
}

static void merge(Decimation *mesh, uint32_t from, uint32_t to)
{
    mesh->merged_into[from] = to;
    for (uint32_t f = mesh->fan_starts[from]; f < mesh->fan_starts[from + 1]; ++f) {
        uint32_t *corners = mesh->corners + 3 * (size_t)mesh->fans[f];
        bool goes = is_gone(mesh, mesh->fans[f]) || triangle_has(corners, to);
        for (int k = 0; k < 3; ++k) {
            corners[k] = goes || corners[k] == from ? to : corners[k];
        }
    }
}

/* One round, shortest edge first. A vertex collapses at most once, since its fan is then stale. */
static bool merge_some(Decimation *mesh, const CollapseRule *rule, Keyed *edges, bool *is_taken)
{
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3 * mesh->triangle_count; ++k) {
        double own = length_of(sub(decimation_point(mesh, mesh->corners[k]),
                                   decimation_point(mesh, mesh->corners[k / 3 * 3 + (k + 1) % 3])));
        if (!is_gone(mesh, k / 3) && rule->selects(rule, mesh, k, own)) {
            edges[count++] = (Keyed){.key = own, .index = k};
        }
    }
    sort_keyed(edges, count);
    memset(is_taken, 0, mesh->vertex_count * sizeof *is_taken);
    bool has_merged = false;
    for (const Keyed *edge = edges; edge < edges + count; ++edge) {
        uint32_t a = mesh->corners[edge->index];
        uint32_t b = mesh->corners[edge->index / 3 * 3 + (edge->index + 1) % 3];
        if (is_taken[a] || is_taken[b]) {
            continue;
        }
        double scores[] = {score_of(mesh, a, b, rule), score_of(mesh, b, a, rule)};
        if (fmax(scores[0], scores[1]) > 0) {
            merge(mesh, scores[0] >= scores[1] ? a : b, scores[0] >= scores[1] ? b : a);
            has_merged = is_taken[a] = is_taken[b] = true;
        }
    }
    return has_merged;
}

BaizeStatus collapse_edges(Decimation *mesh, const CollapseRule *rule, BaizeError *error)
{
    size_t corners = 3 * (size_t)mesh->triangle_count + 1;
    mesh->fan_starts = calloc((size_t)mesh->vertex_count + 2, sizeof *mesh->fan_starts);
    mesh->fans = calloc(corners, sizeof *mesh->fans);
    Keyed *edges = calloc(corners, sizeof *edges);
    bool *is_taken = calloc(mesh->vertex_count, sizeof *is_taken);
    bool allocated =
        mesh->fan_starts != NULL && mesh->fans != NULL && edges != NULL && is_taken != NULL;
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        mesh->merged_into[v] = v;
    }
    for (bool goes_on = allocated; goes_on;) {
        list_fans(mesh);
        goes_on = merge_some(mesh, rule, edges, is_taken);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        uint32_t *into = &mesh->merged_into[v];
        while (mesh->merged_into[*into] != *into) {
            *into = mesh->merged_into[*into];
        }
    }
    free(edges);
    free(is_taken);
    return allocated ? BAIZE_OK : FAIL_MEMORY(error);
}

void decimation_free(Decimation *mesh)
{
    free(mesh->fan_starts);
    free(mesh->fans);
}
