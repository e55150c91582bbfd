/* baize_mesh_survey: measures a mesh and counts its defects. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/host_lanes.h"
#include "base/maths.h"
#include "mesh/edge_uses.h"
#include "mesh/weld.h"

#include "kernels/math/union_find.h"

typedef struct SortedFace {
    const uint32_t *vertices; /* ascending */
    uint32_t count;
} SortedFace;

/* The parent links of a union-find. */
typedef ARRAY(int) Forest;

typedef struct Surveyor {
    const BaizeMeshDef *mesh;
    BaizeMeshSurvey *found;
    double tolerance;
    EdgeUses uses;
    Forest pieces; /* of vertices */
    Forest fans;   /* of corners: those at one vertex whose faces are joined by edges */
    ARRAY(uint32_t) fan_counts; /* per vertex */
    ARRAY(uint32_t) sorted_corners;
    ARRAY(SortedFace) sorted_faces;
} Surveyor;

static BaizeStatus init_forest(Forest *forest, uint32_t count, BaizeError *error)
{
    TRY(count <= INT32_MAX ? ARRAY_GROW(*forest, count, error) : FAIL_MEMORY(error));
    for (uint32_t i = 0; i < count; ++i) {
        forest->items[i] = (int)i;
    }
    return BAIZE_OK;
}

static void unite(const Forest *forest, uint32_t a, uint32_t b)
{
    join_sets((Sets){forest->items, 1}, (int)a, (int)b);
}

static double length_between(const BaizeMeshDef *mesh, uint32_t a, uint32_t b)
{
    return point_distance(mesh->positions + 3 * (size_t)a, mesh->positions + 3 * (size_t)b);
}

static void survey_faces(const Surveyor *surveyor)
{
    const BaizeMeshDef *mesh = surveyor->mesh;
    BaizeMeshSurvey *found = surveyor->found;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t count = mesh_face_size(mesh, face);
        double area = polygon_area(mesh->positions, corners, count);
        double longest = 0;
        for (uint32_t k = 0; k < count; ++k) {
            longest = fmax(longest, length_between(mesh, corners[k], corners[(k + 1) % count]));
        }
        found->area += area;
        found->triangles += count - 2;
        found->degenerate_faces += 2 * area <= surveyor->tolerance * longest;
    }
}

static void survey_edge(const Surveyor *surveyor, const EdgeUse *uses, size_t count)
{
    const uint32_t *corners = surveyor->mesh->corners;
    BaizeMeshSurvey *found = surveyor->found;
    double length = length_between(surveyor->mesh, uses->ends[0], uses->ends[1]);
    found->shortest_edge = found->edges++ == 0 ? length : fmin(found->shortest_edge, length);
    found->longest_edge = fmax(found->longest_edge, length);
    found->mean_edge += length;
    found->boundary_edges += count == 1;
    found->non_manifold_edges += count > 2;
    unite(&surveyor->pieces, uses->ends[0], uses->ends[1]);
    for (size_t i = 1; i < count; ++i) {
        bool same_way = corners[uses[i].from] == corners[uses->from];
        found->miswound_edges += count == 2 && same_way;
        unite(&surveyor->fans, uses->from, same_way ? uses[i].from : uses[i].to);
        unite(&surveyor->fans, uses->to, same_way ? uses[i].to : uses[i].from);
    }
}

static void survey_edges(const Surveyor *surveyor)
{
    for (size_t i = 0; i < surveyor->uses.count;) {
        const EdgeUse *use = &surveyor->uses.items[i];
        if (use->ends[0] == use->ends[1]) {
            unite(&surveyor->fans, use->from, use->to);
            ++i;
        } else {
            size_t count = edge_uses_run(surveyor->uses, i);
            survey_edge(surveyor, use, count);
            i += count;
        }
    }
    surveyor->found->mean_edge /= fmax(surveyor->found->edges, 1);
}

/* After the edges have joined corners into fans, and vertices into pieces. */
static void survey_vertices(const Surveyor *surveyor)
{
    BaizeMeshSurvey *found = surveyor->found;
    uint32_t *fan_counts = surveyor->fan_counts.items;
    for (uint32_t k = 0; k < surveyor->fans.count; ++k) {
        fan_counts[surveyor->mesh->corners[k]] += surveyor->fans.items[k] == (int)k;
    }
    for (uint32_t v = 0; v < surveyor->fan_counts.count; ++v) {
        found->unused_vertices += fan_counts[v] == 0;
        found->non_manifold_vertices += fan_counts[v] > 1;
        found->pieces += fan_counts[v] > 0 && surveyor->pieces.items[v] == (int)v;
    }
}

static int compare_faces(const void *first, const void *second)
{
    const SortedFace *x = first;
    const SortedFace *y = second;
    for (uint32_t k = 0; k < x->count && k < y->count; ++k) {
        if (x->vertices[k] != y->vertices[k]) {
            return vertex_compare(&x->vertices[k], &y->vertices[k]);
        }
    }
    return vertex_compare(&x->count, &y->count);
}

static void count_duplicate_faces(const Surveyor *surveyor)
{
    const BaizeMeshDef *mesh = surveyor->mesh;
    SortedFace *faces = surveyor->sorted_faces.items;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        uint32_t *vertices = surveyor->sorted_corners.items + mesh->face_starts[face];
        uint32_t count = mesh_face_size(mesh, face);
        memcpy(vertices, mesh->corners + mesh->face_starts[face], count * sizeof *vertices);
        qsort(vertices, count, sizeof *vertices, vertex_compare);
        faces[face] = (SortedFace){vertices, count};
    }
    qsort(faces, mesh->face_count, sizeof *faces, compare_faces);
    for (uint32_t face = 1; face < mesh->face_count; ++face) {
        surveyor->found->duplicate_faces += compare_faces(&faces[face - 1], &faces[face]) == 0;
    }
}

static BaizeStatus survey_all(Surveyor *surveyor, BaizeError *error)
{
    const BaizeMeshDef *mesh = surveyor->mesh;
    uint32_t corner_count = mesh->face_starts[mesh->face_count];
    Welds coincident = {0};
    TRY(welds_find(mesh, surveyor->tolerance, &coincident, error));
    free(coincident.lowest);
    surveyor->found->coincident_vertices = coincident.count;

    TRY(edge_uses_list(mesh, mesh->corners, mesh->vertex_count, &surveyor->uses, error));
    TRY(init_forest(&surveyor->pieces, mesh->vertex_count, error));
    TRY(init_forest(&surveyor->fans, corner_count, error));
    TRY(ARRAY_GROW(surveyor->fan_counts, mesh->vertex_count, error));
    TRY(ARRAY_GROW(surveyor->sorted_corners, corner_count, error));
    TRY(ARRAY_GROW(surveyor->sorted_faces, mesh->face_count, error));
    mesh_bounds(mesh, surveyor->found->bounds_min, surveyor->found->bounds_max);
    survey_faces(surveyor);
    survey_edges(surveyor);
    survey_vertices(surveyor);
    count_duplicate_faces(surveyor);
    return BAIZE_OK;
}

BaizeStatus baize_mesh_survey(const BaizeMesh *mesh, BaizeMeshSurvey *survey, BaizeError *error)
{
    if (mesh == NULL || survey == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_mesh_survey: mesh or survey is NULL");
    }
    BaizeMeshSurvey found = {
        .size = sizeof found, .vertices = mesh->def.vertex_count, .faces = mesh->def.face_count};
    Surveyor surveyor = {
        .mesh = &mesh->def, .found = &found, .tolerance = weld_tolerance(&mesh->def)};
    BaizeStatus status = survey_all(&surveyor, error);
    free(surveyor.uses.items);
    free(surveyor.pieces.items);
    free(surveyor.fans.items);
    free(surveyor.fan_counts.items);
    free(surveyor.sorted_corners.items);
    free(surveyor.sorted_faces.items);
    return status == BAIZE_OK ? result_deliver(survey, &found, "BaizeMeshSurvey", error) : status;
}
