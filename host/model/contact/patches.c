#include "model/contact/patches.h"

#include <stdlib.h>

#include "mesh/median_split.h"

/* A normal cone test is redone before a vertex moves this fraction of a triangle's height. */
#define FLEX 0.3

/* A patch under construction. */
typedef struct Draft {
    PatchShape shape;
    int slots[PATCH_VERTICES];
    int rim;
} Draft;

static unsigned feature_of(int a, int b, int c)
{
    return (unsigned)(a | b << 8 | c << 16);
}

static void add_feature(Draft *draft, int kind, unsigned feature)
{
    draft->shape.features[kind][draft->shape.counts[kind]++] = feature;
}

static void corners_of(const Model *model, const Draft *draft, int triangle, Vec3 *corners)
{
    unsigned feature = draft->shape.features[FEATURE_TRIANGLE][triangle];
    for (int k = 0; k < 3; ++k) {
        corners[k] = start_position(model, draft->slots[feature >> 8 * k & 0xFF]);
    }
}

static PatchReals reals_of(const Model *model, const Draft *draft)
{
    PatchReals reals = {.min_normal = HUGE_VAL, .flex = HUGE_VAL};
    int count = draft->shape.counts[FEATURE_TRIANGLE];
    for (int t = 0; t < count; ++t) {
        Vec3 p[3];
        corners_of(model, draft, t, p);
        double normal = length_of(cross3(sub(p[1], p[0]), sub(p[2], p[0])));
        double longest = fmax(fmax(length_of(sub(p[1], p[0])), length_of(sub(p[2], p[1]))),
                              length_of(sub(p[0], p[2])));
        reals.cell += sqrt(normal) / count;
        reals.min_normal = fmin(reals.min_normal, normal);
        reals.flex = fmin(reals.flex, longest > 0 ? FLEX * normal / longest : 0);
    }
    return count > 0 ? reals : (PatchReals){0};
}

static unsigned vertex_feature(const Draft *draft, int vertex)
{
    for (int i = 0; i < 3 * draft->shape.counts[FEATURE_TRIANGLE]; ++i) {
        unsigned triangle = draft->shape.features[FEATURE_TRIANGLE][i / 3];
        unsigned turned = (triangle >> 8 * (i % 3) | triangle << 8 * (3 - i % 3)) & 0xFFFFFF;
        if ((int)(turned & 0xFF) == vertex) {
            return turned;
        }
    }
    return feature_of(vertex, vertex, vertex);
}

/* The vertex farthest from `middle` along a direction, with a penalty for being off that line. */
static unsigned vertex_towards(const Model *model, const Draft *draft, Vec3 middle, Vec3 direction)
{
    unsigned best = 0;
    double top = -HUGE_VAL;
    for (int v = 0; v < draft->shape.vertex_count; ++v) {
        Vec3 offset = sub(start_position(model, draft->slots[v]), middle);
        double score = dot3(offset, direction) - length_of(cross3(offset, direction)) / 4;
        best = score > top ? (unsigned)v : best;
        top = fmax(top, score);
    }
    return best;
}

/* PatchShape.cross. The first line follows the first triangle's first edge, as a grid's yarns
 * do. */
static unsigned cross_of(const Model *model, const Draft *draft)
{
    Vec3 middle = zero3();
    for (int v = 0; v < draft->shape.vertex_count; ++v) {
        middle = add_scaled(middle, start_position(model, draft->slots[v]),
                            1.0 / draft->shape.vertex_count);
    }
    Vec3 p[3];
    corners_of(model, draft, 0, p);
    Vec3 along = unit(sub(p[1], p[0]));
    Vec3 across = cross3(unit(cross3(along, sub(p[2], p[0]))), along);
    unsigned cross = 0;
    for (int end = 0; end < 4; ++end) {
        Vec3 direction = scale(end < 2 ? along : across, end % 2 == 0 ? -1 : 1);
        cross |= vertex_towards(model, draft, middle, direction) << 8 * end;
    }
    return cross;
}

/* An empty draft adds a padding patch. */
static BaizeStatus add_patch(PatchBuilder *builder, Draft *draft, BaizeError *error)
{
    Model *model = builder->model;
    for (int v = 0; v < draft->shape.vertex_count; ++v) {
        if (!builder->is_taken[draft->slots[v]] || builder->can_tear) {
            add_feature(draft, FEATURE_VERTEX, vertex_feature(draft, v));
        }
        builder->is_taken[draft->slots[v]] = true;
    }
    bool pads = draft->shape.vertex_count == 0;
    draft->shape.cross = pads ? 0 : cross_of(model, draft);
    if (!pads &&
        memcmp(&ARRAY_LAST(model->patch_shapes), &draft->shape, sizeof draft->shape) != 0) {
        TRY(ARRAY_PUSH(model->patch_shapes, draft->shape, error));
    }
    size_t p = model->patches.count;
    if (p >= INT32_MAX / (PATCH_VERTICES + 1)) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "the scenes have more triangles than can collide");
    }
    Patch patch = builder->patch;
    patch.shape = pads ? 0 : (int)model->patch_shapes.count - 1;
    TRY(ARRAY_PUSH(model->patches, patch, error));
    TRY(ARRAY_PUSH(model->patch_reals, reals_of(model, draft), error));
    TRY(ARRAY_GROW(model->patch_slots, p % MAX_LANES == 0 ? MAX_LANES * (PATCH_VERTICES + 1) : 0,
                   error));
    for (int v = 0; v < PATCH_VERTICES; ++v) {
        model->patch_slots.items[PATCH_AT(p, v)] =
            draft->slots[v < draft->shape.vertex_count ? v : 0];
    }
    model->patch_slots.items[PATCH_AT(p, PATCH_RIM)] = draft->rim;
    return BAIZE_OK;
}

static BaizeStatus pad_patches(PatchBuilder *builder, BaizeError *error)
{
    while (builder->model->patches.count % FANOUT != 0) {
        TRY(add_patch(builder, &(Draft){0}, error));
    }
    return BAIZE_OK;
}

/* Cells are triangulated as in baize_mesh_triangulate. A cell owns its top and left edges and its
 * diagonal, and its other edges only on the grid's boundary. */
static void add_cell(Draft *draft, int x, int y, bool is_right, bool is_bottom)
{
    int a = y * (GRID_CELLS + 1) + x;
    int b = a + GRID_CELLS + 1;
    add_feature(draft, FEATURE_TRIANGLE, feature_of(a, b, b + 1));
    add_feature(draft, FEATURE_TRIANGLE, feature_of(a, b + 1, a + 1));
    const int edges[][3] = {{a, a + 1, true},
                            {a, b, true},
                            {a, b + 1, true},
                            {a + 1, b + 1, is_right},
                            {b, b + 1, is_bottom}};
    for (size_t e = 0; e < COUNT_OF(edges); ++e) {
        if (edges[e][2]) {
            add_feature(draft, FEATURE_EDGE, feature_of(edges[e][0], edges[e][1], edges[e][1]));
        }
    }
}

BaizeStatus patches_add_grid(PatchBuilder *builder, const int *slots, int columns, int rows,
                             BaizeError *error)
{
    for (int top = 0; top < rows - 1; top += GRID_CELLS) {
        for (int left = 0; left < columns - 1; left += GRID_CELLS) {
            Draft draft = {.shape.vertex_count = (GRID_CELLS + 1) * (GRID_CELLS + 1)};
            for (int v = 0; v < draft.shape.vertex_count; ++v) {
                int x = left + v % (GRID_CELLS + 1);
                int y = top + v / (GRID_CELLS + 1);
                draft.slots[v] = slots[(size_t)(y < rows ? y : rows - 1) * (size_t)columns +
                                       (size_t)(x < columns ? x : columns - 1)];
            }
            /* Start at an inner cell, so that the first triangle is central. */
            for (int i = 0; i < GRID_CELLS * GRID_CELLS; ++i) {
                int cell = (i + GRID_CELLS + 1) % (GRID_CELLS * GRID_CELLS);
                int x = cell % GRID_CELLS;
                int y = cell / GRID_CELLS;
                if (left + x < columns - 1 && top + y < rows - 1) {
                    add_cell(&draft, x, y, left + x == columns - 2, top + y == rows - 2);
                }
            }
            TRY(add_patch(builder, &draft, error));
        }
    }
    return pad_patches(builder, error);
}

/* A box's face diagonals are not edge features: particle contact keeps cloth off its faces. */
BaizeStatus patches_add_proxy(PatchBuilder *builder, const MeshCollider *proxy, BaizeError *error)
{
    Draft draft = {.shape.vertex_count = (int)proxy->vertex_count};
    for (int v = 0; v < draft.shape.vertex_count; ++v) {
        draft.slots[v] = proxy->first_slot + v;
    }
    for (size_t first = 0; first < proxy->corners.count; first += 3) {
        const uint32_t *corners = proxy->corners.items + first;
        const int v[3] = {(int)corners[0], (int)corners[1], (int)corners[2]};
        add_feature(&draft, FEATURE_TRIANGLE, feature_of(v[0], v[1], v[2]));
        for (int k = 0; k < 2; ++k) {
            if (v[k] < v[k + 1]) {
                add_feature(&draft, FEATURE_EDGE, feature_of(v[k], v[k + 1], v[(k + 2) % 3]));
            }
        }
    }
    if (proxy->vertex_count == 2) {
        add_feature(&draft, FEATURE_EDGE, feature_of(0, 1, 1));
    }
    TRY(add_patch(builder, &draft, error));
    return pad_patches(builder, error);
}

typedef struct Splitter {
    PatchBuilder *builder;
    const uint32_t *corners;
    Sides sides;
    ARRAY(double) centers;
    ARRAY(Keyed) order;
} Splitter;

/* The index of a slot among the draft's vertices, or -1. */
static int vertex_in(const Draft *draft, uint32_t slot)
{
    int v = draft->shape.vertex_count - 1;
    while (v >= 0 && draft->slots[v] != (int)slot) {
        --v;
    }
    return v;
}

/* Returns false if the patch is full. */
static bool add_triangle(const Splitter *mesh, Draft *draft, uint32_t triangle)
{
    bool can_tear = mesh->builder->can_tear;
    size_t first = 3 * (size_t)triangle;
    int vertices[3];
    for (size_t k = 0; k < 3; ++k) {
        vertices[k] = can_tear ? -1 : vertex_in(draft, mesh->corners[first + k]);
        if (vertices[k] < 0 && draft->shape.vertex_count == PATCH_VERTICES) {
            return false;
        }
        if (vertices[k] < 0) {
            vertices[k] = draft->shape.vertex_count++;
            draft->slots[vertices[k]] = (int)mesh->corners[first + k];
        }
    }
    add_feature(draft, FEATURE_TRIANGLE, feature_of(vertices[0], vertices[1], vertices[2]));
    for (size_t k = 0; k < 3; ++k) {
        if (mesh->sides.leads.items[first + k] || can_tear) {
            if (draft->shape.counts[FEATURE_EDGE] == PATCH_EDGES) {
                return false;
            }
            add_feature(draft, FEATURE_EDGE,
                        feature_of(vertices[k], vertices[(k + 1) % 3], vertices[(k + 2) % 3]));
        }
        char rim = mesh->sides.rims.items[first + k];
        draft->rim = rim > draft->rim ? rim : draft->rim;
        if (can_tear) {
            mesh->builder->corner_indices[first + k] =
                (int)PATCH_AT(mesh->builder->model->patches.count, vertices[k]);
        }
    }
    return true;
}

static bool share_a_corner(const uint32_t *a, const uint32_t *b)
{
    bool shares = false;
    for (int k = 0; k < 9; ++k) {
        shares = shares || a[k / 3] == b[k % 3];
    }
    return shares;
}

/* Moves the middle triangle to the front, followed by those connected to it. Returns their
 * count. */
static uint32_t gather_connected(const Splitter *mesh, Keyed *items, uint32_t count)
{
    uint32_t joined = 0;
    for (uint32_t next = count / 2; next < count;) {
        Keyed found = items[next];
        items[next] = items[joined];
        items[joined++] = found;
        bool meets = false;
        for (next = joined; next < count && !meets; next += !meets) {
            for (uint32_t i = 0; i < joined && !meets; ++i) {
                meets = share_a_corner(mesh->corners + 3 * (size_t)items[i].index,
                                       mesh->corners + 3 * (size_t)items[next].index);
            }
        }
    }
    return joined;
}

static BaizeStatus split_triangles(const Splitter *mesh, Keyed *items, uint32_t count,
                                   BaizeError *error)
{
    uint32_t maximum = mesh->builder->can_tear ? PATCH_VERTICES / 3 : PATCH_TRIANGLES;
    uint32_t lower = count > maximum ? lower_half(count, maximum) : count;
    if (count <= maximum && mesh->builder->patch.is_mesh_collider == 0) {
        /* Disconnected pieces of cloth that start side by side may end far apart. */
        lower = gather_connected(mesh, items, count);
    } else {
        sort_along_longest(mesh->centers.items, items, count);
    }
    if (lower == count) {
        Draft draft = {0};
        bool fits = true;
        for (uint32_t i = 0; fits && i < count; ++i) {
            fits = add_triangle(mesh, &draft, items[i].index);
        }
        if (fits) {
            return add_patch(mesh->builder, &draft, error);
        }
        sort_along_longest(mesh->centers.items, items, count);
        lower = count / 2;
    }
    TRY(split_triangles(mesh, items, lower, error));
    return split_triangles(mesh, items + lower, count - lower, error);
}

static BaizeStatus split_mesh(Splitter *mesh, uint32_t triangles, BaizeError *error)
{
    TRY(sides_survey(mesh->corners, triangles, (uint32_t)mesh->builder->model->stride, &mesh->sides,
                     error));
    TRY(ARRAY_GROW(mesh->centers, 3 * (size_t)triangles, error));
    for (uint32_t t = 0; t < triangles; ++t) {
        Vec3 sum = zero3();
        for (size_t k = 0; k < 3; ++k) {
            sum = add(sum,
                      start_position(mesh->builder->model, (int)mesh->corners[3 * (size_t)t + k]));
        }
        store3(mesh->centers.items + 3 * (size_t)t, 1, sum);
        TRY(ARRAY_PUSH(mesh->order, (Keyed){.index = t}, error));
    }
    TRY(triangles > 0 ? split_triangles(mesh, mesh->order.items, triangles, error) : BAIZE_OK);
    return pad_patches(mesh->builder, error);
}

BaizeStatus patches_add_mesh(PatchBuilder *builder, const uint32_t *corners, uint32_t triangles,
                             BaizeError *error)
{
    Splitter mesh = {.builder = builder, .corners = corners};
    BaizeStatus status = split_mesh(&mesh, triangles, error);
    sides_free(&mesh.sides);
    free(mesh.centers.items);
    free(mesh.order.items);
    return status;
}
