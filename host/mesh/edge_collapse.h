/* Merging the ends of some of a triangle mesh's edges, shortest first. The mesh keeps the rest of
 * its own vertices, and how it hangs together. A rule says which edges go, and which way. */
#pragma once

#include "backend/host_lanes.h"
#include "base/array.h"

#define MAX_NEIGHBOURS 32

typedef struct Decimation {
    const double *positions;
    uint32_t vertex_count;
    /* Per vertex. Unless it is 0, the vertex merges only into one with the same. */
    const uint64_t *labels;
    uint32_t *corners; /* three for each triangle; all three are the same if it is gone */
    uint32_t triangle_count;
    uint32_t *merged_into; /* per vertex, filled in: the one that is left of it, or itself */
    /* Filled in, for decimation_free: the triangles at each vertex that is left. */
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

/* The vertices round one, and how many triangles it shares with each. */
typedef struct Ring {
    uint32_t count; /* It may pass MAX_NEIGHBOURS, and then says nothing more. */
    uint32_t vertices[MAX_NEIGHBOURS];
    uint32_t shared[MAX_NEIGHBOURS];
} Ring;

/* One that the labels and the topology allow. A vertex on an outline may only slide along it. */
typedef struct Collapse {
    uint32_t from;
    uint32_t to;
    uint32_t behind; /* If `from` is on an outline, its other neighbour there; or else `to`. */
    Ring ring;       /* of `from` */
} Collapse;

typedef struct CollapseRule CollapseRule;
struct CollapseRule {
    /* Whether the edge from a corner to the next, of this length, is to go. */
    bool (*picks)(const CollapseRule *rule, const Decimation *mesh, uint32_t corner, double length);
    /* The better way has the higher. It is 0 for one that may not be taken. */
    double (*merit)(const CollapseRule *rule, const Decimation *mesh, const Collapse *collapse);
    double size;      /* of the mesh's triangles, as the rule measures it */
    double tolerance; /* likewise, of how far the surface may move */
    const void *context;
};

/* A triangle's corners, with vertex `from` put where `to` is. */
void collapsed_corners(const Decimation *mesh, uint32_t triangle, uint32_t from, uint32_t to,
                       Vec3 points[3]);

BaizeStatus collapse_edges(Decimation *mesh, const CollapseRule *rule, BaizeError *error);
void decimation_free(Decimation *mesh);
