/* The triangles at each particle, for balls to touch. A polygon is a fan about its first corner. */
#include <stdlib.h>

#include "base/maths.h"
#include "model/sheet.h"

/* Balls are sure to find a triangle while its edges are within this many times their rest length.
 * Beyond that its nearest corner still finds it, up to 1.7 times as far. */
#define REACH 2

/* With no `cursors`, counts each slot's wedges in the start of the slot after it. */
static void visit_wedges(Model *model, const Sheet *sheet, size_t *cursors)
{
    const BaizeMeshDef *mesh = sheet->mesh;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t count = mesh->face_starts[face + 1] - mesh->face_starts[face];
        for (uint32_t i = 0; i < 3 * (count - 2); ++i) {
            const uint32_t triangle[] = {corners[0], corners[i / 3 + 1], corners[i / 3 + 2]};
            uint32_t own = triangle[i % 3];
            int slot = sheet_slot(model, sheet, own);
            if (cursors == NULL) {
                ++model->wedge_starts.items[slot + 1];
                continue;
            }
            Wedge *wedge = &model->wedges.items[cursors[slot - sheet->first_slot]++];
            for (uint32_t k = 0; k < 2; ++k) {
                uint32_t other = triangle[(i + k + 1) % 3];
                wedge->slots[k] = sheet_slot(model, sheet, other);
                double edge = point_distance(sheet_vertex(sheet, own), sheet_vertex(sheet, other));
                model->reach.items[slot] = fmax(model->reach.items[slot], REACH * edge);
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
    if (status == BAIZE_OK) {
        visit_wedges(model, sheet, cursors);
    }
    free(cursors);
    return status;
}
