#include "model/cloth/elements.h"

#include <stdlib.h>

#include "model/cloth/even_masses.h"

/* A corner with no area is taken to keep this share of its vertex's mass, however that is torn. */
#define THIN_CORNER 0.02
/* A sliver is under this share of its length high, and of the root of the triangles' mean area. */
#define SLIVER_HEIGHT 0.1
/* Up to this share of the triangles are only a few. */
#define FEW_SLIVERS 0.03

int element_longest_edge(const Element *element)
{
    int longest = 0;
    for (int k = 1; k < 3; ++k) {
        longest = square(element->edges[k]) > square(element->edges[longest]) ? k : longest;
    }
    return longest;
}

/* With no plane for yarns to lie in, its two shorter edges are springs that hold it together. */
static void make_thin(Element *element)
{
    static const double multiples[3][2] = {{-1, -1}, {1, 0}, {0, 1}};
    int longest = element_longest_edge(element);
    for (int yarn = 0; yarn < 2; ++yarn) {
        int k = (longest + 1 + yarn) % 3;
        memcpy(element->yarns[yarn], multiples[k], sizeof multiples[k]);
        element->lengths[yarn] = length_of(element->edges[k]);
    }
    element->weight = 1;
}

static void make_whole(Element *element, const Triangle *triangle, const double bend[2])
{
    Vec3 warp = vec3(triangle->warp[0], triangle->warp[1], triangle->warp[2]);
    Vec3 weft = unit(cross3(element->normal, warp));
    warp = cross3(weft, element->normal);
    double u[3];
    double v[3];
    for (int k = 0; k < 3; ++k) {
        u[k] = dot3(element->edges[k], warp);
        v[k] = dot3(element->edges[k], weft);
    }
    double twice_area = u[1] * v[2] - u[2] * v[1];
    element->area = element->weight = twice_area / 2;
    element->lengths[0] = element->lengths[1] = 1;
    element->yarns[0][0] = v[2] / twice_area;
    element->yarns[0][1] = -v[1] / twice_area;
    element->yarns[1][0] = -u[2] / twice_area;
    element->yarns[1][1] = u[1] / twice_area;
    /* An edge that runs along the weft bends the warp. */
    double twist = 2 * sqrt(bend[0] * bend[1]);
    for (int i = 0; i < 9; ++i) {
        int k = i / 3;
        int l = i % 3;
        double us = u[k] * u[l];
        double vs = v[k] * v[l];
        element->bend[k][l] =
            (bend[0] * vs * vs + bend[1] * us * us + twist * us * vs) /
            (length_of(element->edges[k]) * length_of(element->edges[l]) * element->area);
    }
}

static Element element_of(const Sheet *sheet, const Triangle *triangle)
{
    Element element = {.is_clamp = true};
    for (int k = 0; k < 3; ++k) {
        element.edges[k] = sub(splat3(sheet_vertex(sheet, triangle->vertices[(k + 2) % 3])),
                               splat3(sheet_vertex(sheet, triangle->vertices[(k + 1) % 3])));
        element.is_clamp = element.is_clamp && sheet->pinned[triangle->vertices[k]];
    }
    element.normal = unit(cross3(element.edges[1], element.edges[2]));
    if (triangle->kind == TRIANGLE_THIN) {
        make_thin(&element);
    } else if (triangle->kind == TRIANGLE_WHOLE) {
        make_whole(&element, triangle, sheet->fabric.bend);
    }
    return element;
}

double element_share(const Sheet *sheet, uint32_t edge)
{
    uint32_t across = sheet->triangles.items[edge / 3].across[edge % 3];
    const Element *own = &sheet->elements[edge / 3];
    if (across == NO_HINGE) {
        return 0;
    }
    const Element *other = &sheet->elements[across / 3];
    double ours = own->bend[edge % 3][edge % 3];
    double theirs = other->bend[across % 3][across % 3];
    return ours + theirs > 0 ? theirs / (ours + theirs) : 0.5;
}

/* A cloth that tears may leave any corner with no other triangle to share its mass with. */
static BaizeStatus add_load(Sheet *sheet, const double *vertex_areas, uint32_t corner,
                            uint32_t part, double stiffness, BaizeError *error)
{
    uint32_t vertex = sheet->triangles.items[corner / 3].vertices[corner % 3];
    FabricLoad load = {vertex, part, stiffness * sheet->inverse_masses[vertex]};
    if (sheet->fabric.tear > 0) {
        double area = sheet->elements[corner / 3].area;
        load.owner = corner;
        load.rate_squared *= area > 0 ? vertex_areas[vertex] / area : 1 / THIN_CORNER;
    }
    return load.rate_squared > 0 ? ARRAY_PUSH(sheet->loads, load, error) : BAIZE_OK;
}

/* Shear adds no more than twice its modulus to a yarn's. */
double element_yarn_bound(const Element *element, const BaizeFabricDef *fabric, int yarn)
{
    return fabric->stretch[yarn] / (1 - fabs(fabric->poisson)) * element->weight +
           2 * fabric->shear * element->area;
}

static double stretch_row_sum(const Element *element, const BaizeFabricDef *fabric, int corner)
{
    double sum = 0;
    for (int yarn = 0; yarn < 2; ++yarn) {
        const double *m = element->yarns[yarn];
        const double weights[3] = {fabs(m[0] - m[1]), fabs(m[1]), fabs(m[0])};
        sum += element_yarn_bound(element, fabric, yarn) * weights[corner] *
               (weights[0] + weights[1] + weights[2]);
    }
    return sum;
}

double element_turning(const Element *element, uint32_t k, uint32_t j)
{
    return dot3(element->edges[j % 3], unit(element->edges[k % 3])) / (2 * element->area);
}

/* Bending reaches the triangle's corners, and the far corners of its neighbours. This is the sum of
 * the row of each in its stiffness. */
static void bend_row_sums(const Sheet *sheet, uint32_t t, const double shares[3], double sums[6])
{
    const Element *element = &sheet->elements[t];
    const uint32_t *across = sheet->triangles.items[t].across;
    double slopes[3][6] = {{0}};
    for (uint32_t k = 0; k < 3; ++k) {
        for (uint32_t j = 0; j < 3 && shares[k] > 0; ++j) {
            slopes[k][(k + j) % 3] += shares[k] * element_turning(element, k, k + j);
            slopes[k][j == 0 ? 3 + k : (k + 3 - j) % 3] +=
                shares[k] *
                element_turning(&sheet->elements[across[k] / 3], across[k], across[k] + j);
        }
    }
    for (uint32_t i = 0; i < 6; ++i) {
        sums[i] = 0;
        for (int j = 0; j < 6; ++j) {
            double entry = 0;
            for (int kl = 0; kl < 9; ++kl) {
                entry += slopes[kl / 3][i] * element->bend[kl / 3][kl % 3] * slopes[kl % 3][j];
            }
            sums[i] += fabs(entry);
        }
    }
}

/* They hold both with the clamps, and once those have let go. */
static BaizeStatus add_bend_loads(Sheet *sheet, const double *vertex_areas, uint32_t t,
                                  BaizeError *error)
{
    const uint32_t *across = sheet->triangles.items[t].across;
    double shares[2][3];
    bool is_clamped = false;
    for (uint32_t k = 0; k < 3; ++k) {
        bool is_beside = across[k] != NO_HINGE && sheet->elements[across[k] / 3].is_clamp;
        shares[0][k] = element_share(sheet, 3 * t + k);
        shares[1][k] = clamped_share(sheet->elements[t].is_clamp, is_beside, shares[0][k]);
        is_clamped = is_clamped || is_beside;
    }
    double sums[2][6] = {{0}};
    for (int state = 0; state < 1 + is_clamped; ++state) {
        bend_row_sums(sheet, t, shares[state], sums[state]);
    }
    for (uint32_t i = 0; i < 6; ++i) {
        if (sums[0][i] + sums[1][i] > 0) {
            uint32_t corner = i < 3 ? 3 * t + i : across[i - 3];
            bool is_pinned = sheet->pinned[sheet->triangles.items[corner / 3].vertices[corner % 3]];
            TRY(add_load(sheet, vertex_areas, corner, 2 * t + 1,
                         BEND_MARGIN * fmax(sums[0][i], is_pinned ? 0 : sums[1][i]), error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_loads(Sheet *sheet, double *vertex_areas, BaizeError *error)
{
    for (size_t corner = 0; corner < 3 * sheet->triangles.count; ++corner) {
        vertex_areas[sheet->triangles.items[corner / 3].vertices[corner % 3]] +=
            sheet->elements[corner / 3].area;
    }
    for (uint32_t t = 0; t < sheet->triangles.count; ++t) {
        for (int k = 0; k < 3; ++k) {
            TRY(add_load(sheet, vertex_areas, 3 * t + (uint32_t)k, 2 * t,
                         stretch_row_sum(&sheet->elements[t], &sheet->fabric, k), error));
        }
        TRY(add_bend_loads(sheet, vertex_areas, t, error));
    }
    return BAIZE_OK;
}

static bool is_sliver(const Element *element, double mean_area)
{
    double length = length_of(element->edges[element_longest_edge(element)]);
    return element->area > 0 &&
           2 * element->area < SLIVER_HEIGHT * length * fmin(length, sqrt(mean_area));
}

static BaizeStatus mark_slivers(Sheet *sheet, BaizeError *error)
{
    size_t count = sheet->triangles.count;
    double mean_area = 0;
    for (size_t t = 0; t < count; ++t) {
        mean_area += sheet->elements[t].area / (double)count;
    }
    size_t slivers = 0;
    for (size_t t = 0; t < count; ++t) {
        slivers += is_sliver(&sheet->elements[t], mean_area);
    }
    if (slivers == 0 || (double)slivers > FEW_SLIVERS * (double)count) {
        return BAIZE_OK;
    }
    sheet->near_slivers = calloc(count, sizeof *sheet->near_slivers);
    if (sheet->near_slivers == NULL) {
        return FAIL_MEMORY(error);
    }
    for (size_t edge = 0; edge < 3 * count; ++edge) {
        uint32_t across = sheet->triangles.items[edge / 3].across[edge % 3];
        if (is_sliver(&sheet->elements[edge / 3], mean_area) ||
            (across != NO_HINGE && is_sliver(&sheet->elements[across / 3], mean_area))) {
            sheet->near_slivers[edge / 3] = true;
        }
    }
    return BAIZE_OK;
}

BaizeStatus sheet_find_elements(Sheet *sheet, BaizeError *error)
{
    sheet->elements = calloc(sheet->triangles.count, sizeof *sheet->elements);
    double *vertex_areas = calloc(sheet->mesh->vertex_count, sizeof *vertex_areas);
    BaizeStatus status =
        sheet->elements != NULL && vertex_areas != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    for (size_t t = 0; status == BAIZE_OK && t < sheet->triangles.count; ++t) {
        sheet->elements[t] = element_of(sheet, &sheet->triangles.items[t]);
    }
    /* A tear shares a vertex's mass out by area, which leaves a sliver's corners too light to be
     * softened to the step of the rest. */
    if (status == BAIZE_OK && is_fabric(sheet) && sheet->fabric.tear == 0) {
        status = sheet_even_masses(sheet, error);
        status = status == BAIZE_OK ? mark_slivers(sheet, error) : status;
    }
    if (status == BAIZE_OK) {
        status = add_loads(sheet, vertex_areas, error);
    }
    free(vertex_areas);
    return status;
}
