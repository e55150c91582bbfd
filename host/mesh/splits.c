#include "mesh/splits.h"

#include <stdlib.h>

#include "backend/host_lanes.h"
#include "mesh/edge_uses.h"

#include "kernels/math/union_find.h"

/* Two faces at an edge are layers if the cosine of their angle exceeds these. STACKED is for faces
 * that run along the edge in the same direction, whose normals agree as they close up, like a skirt
 * and its lining. */
#define FOLDED_FLAT 0.9994 /* 2 degrees */
#define STACKED 0.5        /* 60 degrees */
/* Sides at one edge are matched in batches of this size, since matching is quadratic. */
#define MAX_SIDES 64
/* Each round follows a line of touching edges at least one edge further in from its ends. */
#define MAX_ROUNDS 64

/* Which two sides to join, from the surest to the least sure. */
typedef enum Match {
    MATCH_FAN,     /* opposed, and already joined at one end by other edges */
    MATCH_OPPOSED, /* They run in opposite directions, as consistently wound neighbours do. */
    MATCH_MISWOUND
} Match;

/* A face's side, among those that lie along one edge. */
typedef struct Side {
    Vec3 wing; /* unit, from the edge into the face; zero if that is degenerate */
    bool *is_joined;
    uint32_t ends[2]; /* vertices, in the edge's order */
    bool is_forward;  /* The face runs from ends[0] to ends[1]. */
    bool is_open;     /* It is a boundary in the input. */
} Side;

typedef struct Search {
    const BaizeMeshDef *mesh;
    MayJoin *may_join;
    const void *context;
    double tolerance;
    Welds coincident;
    ARRAY(uint32_t) merged_corners;
    ARRAY(Vec3) wings;  /* per corner, of the side that leaves it */
    ARRAY(bool) joined; /* per corner */
    size_t join_count;
    EdgeUses uses; /* of the edges, with coincident vertices merged */
    ARRAY(int) leaders;
} Search;

static Vec3 corner_point(const BaizeMeshDef *mesh, uint32_t corner)
{
    return splat3(mesh->positions + 3 * (size_t)mesh->corners[corner]);
}

static void find_wings(const Search *search, uint32_t face)
{
    const BaizeMeshDef *mesh = search->mesh;
    uint32_t first = mesh->face_starts[face];
    uint32_t size = mesh_face_size(mesh, face);
    Vec3 *wings = search->wings.items + first;
    Vec3 normal = zero3();
    double longest = 0;
    for (uint32_t k = 0; k < size; ++k) {
        Vec3 from = corner_point(mesh, first + k);
        wings[k] = sub(corner_point(mesh, first + (k + 1) % size), from);
        normal = add(normal, cross3(sub(from, corner_point(mesh, first)), wings[k]));
        longest = fmax(longest, length_of(wings[k]));
    }
    bool has_width = length_of(normal) > search->tolerance * longest;
    for (uint32_t k = 0; k < size; ++k) {
        Vec3 wing = cross3(normal, wings[k]);
        bool has_wing = has_width && length_of(wings[k]) > search->tolerance;
        wings[k] = has_wing ? scale(wing, 1 / length_of(wing)) : zero3();
    }
}

static bool are_layers(const Side *a, const Side *b)
{
    return dot3(a->wing, b->wing) > (a->is_forward == b->is_forward ? STACKED : FOLDED_FLAT);
}

static bool is_degenerate(const Side *side)
{
    return length_of(side->wing) == 0;
}

static Sets sets_of(const Search *search)
{
    return (Sets){search->leaders.items, 1};
}

static bool are_joined_at_an_end(const Search *search, const Side *a, const Side *b)
{
    Sets sets = sets_of(search);
    for (int end = 0; end < 2; ++end) {
        if (a->ends[end] != b->ends[end] &&
            leader_of(sets, (int)a->ends[end]) == leader_of(sets, (int)b->ends[end])) {
            return true;
        }
    }
    return false;
}

static void join(Search *search, Side *a, Side *b)
{
    if (!a->is_open || !b->is_open || !search->may_join(search->context, a->ends[0], b->ends[0]) ||
        !search->may_join(search->context, a->ends[1], b->ends[1])) {
        return;
    }
    for (int end = 0; end < 2; ++end) {
        join_sets(sets_of(search), (int)a->ends[end], (int)b->ends[end]);
    }
    *a->is_joined = *b->is_joined = true;
    ++search->join_count;
}

/* Matches in input order, so that each of several coincident layers finds its own other half. */
static void join_pairs(Search *search, Side *sides, size_t count, Match match)
{
    for (Side *a = sides; a < sides + count; ++a) {
        for (Side *b = a + 1; b < sides + count && !*a->is_joined; ++b) {
            if (!*b->is_joined && (a->is_forward == b->is_forward) == (match == MATCH_MISWOUND) &&
                !is_degenerate(a) && !is_degenerate(b) && !are_layers(a, b) &&
                (match != MATCH_FAN || are_joined_at_an_end(search, a, b))) {
                join(search, a, b);
            }
        }
    }
}

/* Joins a degenerate face, or the third face at a non-manifold edge, to the first that fits. */
static void join_leftover(Search *search, Side *sides, size_t count, Side *left)
{
    for (size_t i = 0; i < count; ++i) {
        if (&sides[i] != left && *sides[i].is_joined && are_layers(left, &sides[i])) {
            return;
        }
    }
    for (size_t i = 0; i < count && !*left->is_joined; ++i) {
        if (&sides[i] != left && !are_layers(left, &sides[i])) {
            join(search, left, &sides[i]);
        }
    }
}

/* The back of a two-sided face has its vertices too, but is no neighbour. */
static bool has_neighbour(const Side *sides, size_t count, const Side *side)
{
    for (const Side *other = sides; other < sides + count; ++other) {
        bool is_same = (other->ends[0] == side->ends[0] && other->ends[1] == side->ends[1]) ||
                       (other->ends[0] == side->ends[1] && other->ends[1] == side->ends[0]);
        if (other != side && is_same && dot3(other->wing, side->wing) <= FOLDED_FLAT) {
            return true;
        }
    }
    return false;
}

static void list_sides(const Search *search, const EdgeUse *uses, size_t count, Side *sides)
{
    const uint32_t *corners = search->mesh->corners;
    for (size_t i = 0; i < count; ++i) {
        EdgeUse use = uses[i];
        bool is_forward = search->merged_corners.items[use.from] == use.ends[0];
        sides[i] = (Side){.ends = {corners[is_forward ? use.from : use.to],
                                   corners[is_forward ? use.to : use.from]},
                          .is_forward = is_forward,
                          .wing = search->wings.items[use.from],
                          .is_joined = &search->joined.items[use.from]};
    }
    for (size_t i = 0; i < count; ++i) {
        sides[i].is_open = !has_neighbour(sides, count, &sides[i]);
    }
}

static void close_fans(Search *search, Side *sides, size_t count)
{
    join_pairs(search, sides, count, MATCH_FAN);
}

static void close_edge(Search *search, Side *sides, size_t count)
{
    for (Match match = MATCH_FAN; match <= MATCH_MISWOUND; ++match) {
        join_pairs(search, sides, count, match);
    }
    for (size_t i = 0; i < count; ++i) {
        join_leftover(search, sides, count, &sides[i]);
    }
}

/* Two layers are one cloth, creased flat, if other edges have joined them at an end of this one. */
static void close_crease(Search *search, Side *sides, size_t count)
{
    if (count == 2 && are_joined_at_an_end(search, &sides[0], &sides[1])) {
        join(search, &sides[0], &sides[1]);
    }
}

/* Visits either the edges with more than two sides, or all the others. */
static void visit_edges(Search *search, bool non_manifold, void (*visit)(Search *, Side *, size_t))
{
    for (size_t start = 0, run = 0; start < search->uses.count; start += run) {
        run = edge_uses_run(search->uses, start);
        for (size_t done = 0; (run > 2) == non_manifold && done < run; done += MAX_SIDES) {
            Side sides[MAX_SIDES];
            size_t count = run - done < MAX_SIDES ? run - done : MAX_SIDES;
            list_sides(search, search->uses.items + start + done, count, sides);
            visit(search, sides, count);
        }
    }
}

/* Where a surface touches itself, as closed lips do, an edge has four sides. The edges around it
 * show which belong together, so they are matched first. */
static void join_sides(Search *search)
{
    visit_edges(search, false, close_edge);
    size_t before = SIZE_MAX;
    for (int round = 0; round < MAX_ROUNDS && search->join_count != before; ++round) {
        before = search->join_count;
        visit_edges(search, true, close_fans);
    }
    visit_edges(search, true, close_edge);
    visit_edges(search, false, close_crease);
}

static BaizeStatus close_edges(Search *search, BaizeError *error)
{
    const BaizeMeshDef *mesh = search->mesh;
    uint32_t corner_count = mesh->face_starts[mesh->face_count];
    TRY(ARRAY_GROW(search->merged_corners, corner_count, error));
    TRY(ARRAY_GROW(search->wings, corner_count, error));
    TRY(ARRAY_GROW(search->joined, corner_count, error));
    TRY(ARRAY_GROW(search->leaders, mesh->vertex_count, error));
    for (uint32_t k = 0; k < corner_count; ++k) {
        search->merged_corners.items[k] = search->coincident.lowest[mesh->corners[k]];
    }
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        find_wings(search, face);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        search->leaders.items[v] = (int)v;
    }
    TRY(edge_uses_list(mesh, search->merged_corners.items, mesh->vertex_count, &search->uses,
                       error));
    join_sides(search);
    return BAIZE_OK;
}

BaizeStatus splits_find(const BaizeMeshDef *mesh, MayJoin *may_join, const void *context,
                        Welds *welds, BaizeError *error)
{
    Search search = {mesh, may_join, context, .tolerance = weld_tolerance(mesh)};
    *welds = (Welds){0};
    TRY(welds_find(mesh, search.tolerance, &search.coincident, error));
    if (search.coincident.count == 0) {
        return BAIZE_OK;
    }
    BaizeStatus status = close_edges(&search, error);
    *welds = search.coincident;
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        welds->lowest[v] = status == BAIZE_OK ? (uint32_t)leader_of(sets_of(&search), (int)v) : v;
    }
    welds_recount(welds, mesh->vertex_count);
    free(search.merged_corners.items);
    free(search.wings.items);
    free(search.joined.items);
    free(search.uses.items);
    free(search.leaders.items);
    return status;
}
