/* The triangles at each particle. A polygon is a fan about its first corner. */
#include <stdlib.h>

#include "base/maths.h"
#include "model/sheet.h"

/* A particle looks for balls as if its edges were at least this many times their rest length. */
#define REACH 1.5

/* `triangle` holds corners of a face that has `count`, starting with the wedge's own. */
static void set_wedge(Model *model, const Sheet *sheet, size_t index, const uint32_t *corners,
                      uint32_t count, const uint32_t triangle[3])
{
    uint32_t own = corners[triangle[0]];
    for (int k = 0; k < 2; ++k) {
        uint32_t other = corners[triangle[k + 1]];
        double rest = point_distance(sheet_vertex(sheet, own), sheet_vertex(sheet, other));
        model->wedges.items[index].slots[k] = sheet_slot(model, sheet, other);
        if (model->reach.count > 0) {
            Real *reach = &model->reach.items[sheet_slot(model, sheet, own)];
            *reach = fmax(*reach, REACH * rest);
        }
        uint32_t apart = (triangle[k + 1] + count - triangle[0]) % count;
        if (model->display && (apart == 1 || apart == count - 1) && rest > SHORTEST_EDGE) {
            model->wedge_edges.items[index].inverse_rest[k] = 1 / rest;
        }
    }
}

/* With no `cursors`, counts each slot's wedges in the start of the slot after it. */
static void visit_wedges(Model *model, const Sheet *sheet, size_t *cursors)
{
    const BaizeMeshDef *mesh = sheet->mesh;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t count = mesh->face_starts[face + 1] - mesh->face_starts[face];
        for (uint32_t i = 0; i < 3 * (count - 2); ++i) {
            const uint32_t twice[] = {0, i / 3 + 1, i / 3 + 2, 0, i / 3 + 1};
            const uint32_t *triangle = twice + i % 3;
            int slot = sheet_slot(model, sheet, corners[triangle[0]]);
            if (cursors == NULL) {
                ++model->wedge_starts.items[slot + 1];
            } else {
                set_wedge(model, sheet, cursors[slot - sheet->first_slot]++, corners, count,
                          triangle);
            }
        }
    }
}

BaizeStatus wedges_add(Model *model, const Sheet *sheet, BaizeError *error)
{
    size_t *cursors = malloc((size_t)sheet->slots * sizeof *cursors);
    if (cursors == NULL) {
        return FAIL_MEMORY(error);
    }
    visit_wedges(model, sheet, NULL);
    size_t end = model->wedges.count;
    for (int i = 0; i < sheet->slots; ++i) {
        cursors[i] = end;
        end += (size_t)model->wedge_starts.items[sheet->first_slot + i + 1];
    }
    BaizeStatus status =
        end <= INT32_MAX
            ? ARRAY_GROW(model->wedges, end - model->wedges.count, error)
            : FAIL(error, BAIZE_OUT_OF_MEMORY, "the cloths have more triangles than a world holds");
    if (status == BAIZE_OK && model->display) {
        status = ARRAY_GROW(model->wedge_edges, end - model->wedge_edges.count, error);
    }
    if (status == BAIZE_OK) {
        visit_wedges(model, sheet, cursors);
    }
    free(cursors);
    return status;
}
