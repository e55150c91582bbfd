/* Half-edge collapse on a triangle mesh, shortest edge first. It preserves the topology, and does
 * not move the remaining vertices. A CollapseRule picks the edges and the directions. */
#pragma once

#include "backend/host_lanes.h"
#include "base/array.h"

#define MAX_NEIGHBOURS 32

typedef struct Decimation {
    const double *positions;
    uint32_t vertex_count;
    /* Per vertex. One with a non-zero label collapses only into one with the same label. */
    const uint64_t *labels;
    uint32_t *corners; /* three for each triangle; all three are the same if it is gone */
    uint32_t triangle_count;
    uint32_t *merged_into; /* output, per vertex: the vertex that it became, or itself */
    /* Output, freed by decimation_free: the triangles at each remaining vertex, in CSR form. */
    uint32_t *fan_starts;
    uint32_t *fans;
} Decimation;

static inline bool is_gone(const Decimation *mesh, uint32_t triangle)
{
    return mesh->corners[3 * (size_t)triangle] == mesh->corners[3 * (size_t)triangle + 1];
}

static inline Vec3 decimation_point(const Decimation *mesh, uint32_t vertex)
{
    return splat3(mesh->positions + 3 * (size_t)vertex);
}

/* A vertex's one-ring: its neighbours, and how many triangles it shares with each. */
typedef struct Ring {
    uint32_t count; /* If it exceeds MAX_NEIGHBOURS, the arrays are not valid. */
    uint32_t vertices[MAX_NEIGHBOURS];
    uint32_t shared[MAX_NEIGHBOURS];
} Ring;

/* A candidate collapse that the labels and the topology allow. */
typedef struct Collapse {
    uint32_t from;
    uint32_t to;
    uint32_t behind; /* the other boundary neighbour of `from`; `to` if it is interior */
    Ring ring;       /* of `from` */
} Collapse;

typedef struct CollapseRule CollapseRule;
struct CollapseRule {
    /* Whether the edge from a corner to the next, of this length, is to go. */
    bool (*selects)(const CollapseRule *rule, const Decimation *mesh, uint32_t corner,
                    double length);
    /* Scores a collapse. The direction with the higher score is taken, and 0 forbids it. */
    double (*score)(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse);
    double size;      /* of the mesh's triangles, as the rule measures it */
    double tolerance; /* how far the surface may move */
    const void *context;
};

/* A triangle's corners, with vertex `from` put where `to` is. */
void collapsed_corners(const Decimation *mesh, uint32_t triangle, uint32_t from, uint32_t to,
                       Vec3 points[3]);

BaizeStatus collapse_edges(Decimation *mesh, const CollapseRule *rule, BaizeError *error);
void decimation_free(Decimation *mesh);
