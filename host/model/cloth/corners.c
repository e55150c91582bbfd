/* The triangles at each particle, for forces to be gathered from, balls to touch and viewers to
 * shade. */
#include <stdlib.h>

#include "base/maths.h"
#include "model/cloth/sheet.h"

/* A particle looks for balls as if its edges were at least this many times their rest length. */
#define REACH 1.2

/* Its slots go round the way that the input's face does. */
static void set_wedge(Model *model, const Sheet *sheet, int corner, int index)
{
    const Triangle *triangle = &sheet->triangles.items[corner / 3];
    uint32_t own = triangle->vertices[corner % 3];
    Wedge *wedge = &model->wedges.items[index];
    wedge->own = sheet_slot(model, sheet, own);
    const int *places = model->plans.items[sheet->index].triangle_places.items;
    wedge->corner = sheet->is_shell ? 3 * places[corner / 3] + corner % 3 : corner;
    for (int end = 0; end < 2; ++end) {
        int turn = triangle->flipped ? 2 - end : 1 + end;
        uint32_t other = triangle->vertices[(corner + turn) % 3];
        double rest = point_distance(sheet_vertex(sheet, own), sheet_vertex(sheet, other));
        wedge->slots[end] = sheet_slot(model, sheet, other);
        if (model->reach.count > 0) {
            model->reach.items[wedge->own] = fmax(model->reach.items[wedge->own], REACH * rest);
        }
        if (model->display && triangle->is_side[(corner + 3 - turn) % 3] && rest > SHORTEST_EDGE) {
            model->wedge_edges.items[index].inverse_rest[end] = 1 / rest;
        }
    }
}

/* Moves the end of each corner's range on, and with `filling` puts the wedge there. */
static void visit_corners(Model *model, const Sheet *sheet, bool filling)
{
    for (int corner = 0; corner < 3 * (int)sheet->triangles.count; ++corner) {
        const Triangle *triangle = &sheet->triangles.items[corner / 3];
        if (triangle->kind != TRIANGLE_COLLAPSED) {
            int index =
                model->wedge_ranges.items[sheet_slot(model, sheet, triangle->vertices[corner % 3])]
                    .end++;
            if (filling) {
                set_wedge(model, sheet, corner, index);
            }
        }
    }
}

/* The slots after the vertices' own are one for each wedge, for a particle torn off its vertex. */
static void prepare_spares(Model *model, const Sheet *sheet, int first_wedge)
{
    int offset = sheet->first_slot + (int)whole_lanes(sheet->mesh->vertex_count) - first_wedge;
    model->cloth_ints.items[sheet->index].spare_offset = offset;
    ClothPlan *plan = &model->plans.items[sheet->index];
    plan->ints.spare_offset = offset;
    plan->first_wedge = first_wedge;
    plan->wedge_end = (int)model->wedges.count;
    for (int wedge = first_wedge; wedge < (int)model->wedges.count; ++wedge) {
        int own = model->wedges.items[wedge].own;
        model->wedge_ranges.items[wedge + offset] = model->wedge_ranges.items[own];
        if (model->reach.count > 0) {
            model->reach.items[wedge + offset] = model->reach.items[own];
        }
    }
}

/* Lists where each particle's corners have their forces, in rows as the filter's half-edges are.
 * What only pads leads to a triangle of the first group, which has none. */
static BaizeStatus add_corner_rows(Model *model, const Sheet *sheet, BaizeError *error)
{
    TRY(ARRAY_GROW(model->corner_rows, (size_t)model->stride / MAX_LANES - model->corner_rows.count,
                   error));
    for (int slot = sheet->first_slot; slot < sheet->first_slot + sheet->slots; ++slot) {
        EdgeRows *rows = &model->corner_rows.items[slot / MAX_LANES];
        if (slot % MAX_LANES == 0) {
            rows->first = rows->end = (int)(model->corner_places.count / MAX_LANES);
        }
        WedgeRange range = model->wedge_ranges.items[slot];
        for (int row = rows->first, wedge = range.first; wedge < range.end; ++row, ++wedge) {
            TRY(ARRAY_GROW(model->corner_places, row == rows->end ? MAX_LANES : 0, error));
            rows->end += row == rows->end;
            int corner = model->wedges.items[wedge].corner;
            model->corner_places.items[row * MAX_LANES + slot % MAX_LANES] =
                4 * CORNER_AT(corner / 3, corner % 3);
        }
    }
    return BAIZE_OK;
}

BaizeStatus wedges_make_room(Model *model, int first_slot, int slots, BaizeError *error)
{
    int first = (int)model->wedges.count;
    int end = first;
    for (int slot = first_slot; slot < first_slot + slots; ++slot) {
        int count = model->wedge_ranges.items[slot].end;
        model->wedge_ranges.items[slot] = (WedgeRange){end, end};
        end += count;
    }
    TRY(ARRAY_GROW(model->wedges, (size_t)(end - first), error));
    return ARRAY_GROW(model->wedge_edges, model->display ? (size_t)(end - first) : 0, error);
}

BaizeStatus wedges_add(Model *model, Sheet *sheet, BaizeError *error)
{
    TRY(sheet_triangulate(sheet, error));
    if (model->wedges.count + 3 * sheet->triangles.count > INT32_MAX / 2) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "the cloths have more triangles than a world holds");
    }
    TRY(ARRAY_GROW(model->wedge_ranges, (size_t)model->stride - model->wedge_ranges.count, error));
    visit_corners(model, sheet, false);
    int first = (int)model->wedges.count;
    TRY(wedges_make_room(model, sheet->first_slot, sheet->slots, error));
    visit_corners(model, sheet, true);
    if (sheet->fabric.tear > 0) {
        prepare_spares(model, sheet, first);
        return BAIZE_OK;
    }
    return sheet->is_shell ? add_corner_rows(model, sheet, error) : BAIZE_OK;
}
