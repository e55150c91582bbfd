#include "model/cloth/springs/springs.h"

#include <stdlib.h>

#include "mesh/mesh.h"
#include "model/cloth/springs/tiles.h"

/* An edge as one face sees it:  beyond_a --- a --- b --- beyond_b,  with a < b. */
typedef struct Side {
    uint32_t a;
    uint32_t b;
    uint32_t beyond_a;
    uint32_t beyond_b;
} Side;

static int order(uint32_t x, uint32_t y)
{
    return (x > y) - (x < y);
}

static int compare_sides(const void *first, const void *second)
{
    const Side *x = first;
    const Side *y = second;
    return 8 * order(x->a, y->a) + 4 * order(x->b, y->b) + 2 * order(x->beyond_a, y->beyond_a) +
           order(x->beyond_b, y->beyond_b);
}

static int compare_springs(const void *first, const void *second)
{
    const Spring *x = first;
    const Spring *y = second;
    return 4 * (y->family - x->family) + 2 * order(x->a, y->a) + order(x->b, y->b);
}

/* Structural springs are listed even at no stiffness, since stretch is measured on them. */
static BaizeStatus add_spring(Sheet *sheet, int family, uint32_t a, uint32_t b, float weight,
                              BaizeError *error)
{
    if (a == b || (sheet->stiffness[family] == 0 && family != STRUCTURAL)) {
        return BAIZE_OK;
    }
    Spring spring = {a < b ? a : b, a < b ? b : a, family, weight};
    return ARRAY_PUSH(sheet->springs, spring, error);
}

/* Each face gives half a spring to each of its edges, so an edge on the boundary has only half. */
static BaizeStatus add_face_springs(Sheet *sheet, Side *sides, BaizeError *error)
{
    const BaizeMeshDef *mesh = sheet->mesh;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t count = mesh_face_size(mesh, face);
        for (uint32_t k = 0; k < count; ++k) {
            uint32_t before = corners[(k + count - 1) % count];
            uint32_t from = corners[k];
            uint32_t to = corners[(k + 1) % count];
            uint32_t after = corners[(k + 2) % count];
            *sides++ =
                from < to ? (Side){from, to, before, after} : (Side){to, from, after, before};
            TRY(add_spring(sheet, STRUCTURAL, from, to, 0.5F, error));
            if (count > 3) {
                TRY(add_spring(sheet, SHEAR, from, after, 1, error));
            }
        }
    }
    return BAIZE_OK;
}

/* Half a spring spans each end of an edge between two faces. Between triangles the halves are one
 * spring; between quads each meets its other half from the next edge, except on the boundary. */
static BaizeStatus add_bend_springs(Sheet *sheet, Side *sides, size_t count, BaizeError *error)
{
    qsort(sides, count, sizeof *sides, compare_sides);
    for (size_t i = 1; i < count; ++i) {
        Side one = sides[i - 1];
        Side other = sides[i];
        if (one.a == other.a && one.b == other.b && one.a != one.b) {
            TRY(add_spring(sheet, BEND, one.beyond_a, other.beyond_a, 0.5F, error));
            TRY(add_spring(sheet, BEND, one.beyond_b, other.beyond_b, 0.5F, error));
        }
    }
    return BAIZE_OK;
}

static void merge_springs(Sheet *sheet)
{
    Spring *springs = sheet->springs.items;
    if (springs == NULL) {
        return;
    }
    qsort(springs, sheet->springs.count, sizeof *springs, compare_springs);
    size_t last = 0;
    for (size_t i = 1; i < sheet->springs.count; ++i) {
        if (compare_springs(&springs[last], &springs[i]) == 0) {
            springs[last].weight = 1;
        } else {
            springs[++last] = springs[i];
        }
    }
    sheet->springs.count = last + 1;
}

BaizeStatus sheet_find_springs(Sheet *sheet, BaizeError *error)
{
    size_t count = sheet->mesh->face_starts[sheet->mesh->face_count];
    Side *sides = malloc((count + 1) * sizeof *sides);
    if (sides == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = add_face_springs(sheet, sides, error);
    if (status == BAIZE_OK) {
        status = add_bend_springs(sheet, sides, count, error);
    }
    free(sides);
    merge_springs(sheet);
    return status;
}

static BaizeStatus add_edge(Model *model, const Sheet *sheet, uint32_t a, uint32_t b,
                            BaizeError *error)
{
    Edge edge = {sheet->first_vertex + a, sheet->first_vertex + b, rest_distance(sheet, a, b)};
    return edge.rest > SHORTEST_EDGE ? ARRAY_PUSH(model->edges, edge, error) : BAIZE_OK;
}

static BaizeStatus add_grid(Model *model, const Sheet *sheet, BaizeError *error)
{
    uint64_t columns = sheet->def->grid_particles[0];
    uint64_t rows = sheet->def->grid_particles[1];
    model->cloth_ints.items[sheet->index].columns = (int)columns;
    model->cloth_ints.items[sheet->index].rows = (int)rows;
    for (int direction = 0; direction < 3; ++direction) {
        model->cloth_reals.items[sheet->index].cell[direction] = grid_cell(sheet, direction);
    }
    const uint64_t counts[FAMILY_COUNT] = {
        [STRUCTURAL] = (columns - 1) * rows + columns * (rows - 1),
        [SHEAR] = 2 * (columns - 1) * (rows - 1),
        [BEND] = (columns - 2) * rows + columns * (rows - 2),
    };
    for (int family = 0; family < FAMILY_COUNT; ++family) {
        model->spring_count +=
            sheet->stiffness[family] > 0 && !is_fabric(sheet) ? counts[family] : 0;
    }
    for (uint32_t v = 0; v < columns * rows; ++v) {
        if ((v + 1) % columns != 0) {
            TRY(add_edge(model, sheet, v, v + 1, error));
        }
        if (v + columns < columns * rows) {
            TRY(add_edge(model, sheet, v, v + (uint32_t)columns, error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_mesh(Model *model, const Sheet *sheet, double step, BaizeError *error)
{
    for (size_t i = 0; i < sheet->springs.count; ++i) {
        Spring spring = sheet->springs.items[i];
        model->spring_count += sheet->stiffness[spring.family] > 0 && !is_fabric(sheet);
        if (spring.family == STRUCTURAL && sheet->fabric.tear == 0) {
            TRY(add_edge(model, sheet, spring.a, spring.b, error));
        }
    }
    TRY(tiles_add(model, sheet, false, step, error));
    return has_rigid(sheet) ? tiles_add(model, sheet, true, step, error) : BAIZE_OK;
}

BaizeStatus springs_add(Model *model, const Sheet *sheet, double step, BaizeError *error)
{
    ClothReals *reals = &model->cloth_reals.items[sheet->index];
    reals->longest = 1 + sheet->fabric.max_stretch;
    SpringLimit limit = sheet->is_grid ? sheet->limits.items[0] : (SpringLimit){HUGE_VAL, HUGE_VAL};
    for (int family = 0; family < FAMILY_COUNT; ++family) {
        if (is_rigid(sheet, family)) {
            model->cloth_ints.items[sheet->index].rigid |= 1 << family;
        } else if (is_elastic(sheet, family)) {
            reals->stiffness[family] =
                fmin(sheet->stiffness[family], limit.stiffness) * step * step;
            reals->damping[family] = fmin(sheet->damping, limit.damping) * step;
        }
    }
    return sheet->is_grid ? add_grid(model, sheet, error) : add_mesh(model, sheet, step, error);
}
