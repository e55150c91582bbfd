#include "mesh/sides.h"

#include <stdlib.h>

#include "backend/buffers.h"
#include "mesh/edge_uses.h"

BaizeStatus sides_survey(const uint32_t *corners, uint32_t triangles, uint32_t vertices,
                         Sides *sides, BaizeError *error)
{
    if (triangles > UINT32_MAX / 3) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "%u triangles are too many to search", triangles);
    }
    TRY(ARRAY_GROW(sides->leads, 3 * (size_t)triangles, error));
    TRY(ARRAY_GROW(sides->rims, 3 * (size_t)triangles, error));
    const BaizeMeshDef def = {.face_count = triangles};
    EdgeUses uses = {0};
    BaizeStatus status = edge_uses_list(&def, corners, vertices, &uses, error);
    for (size_t i = 0, run = 0; i < uses.count; i += run) {
        run = edge_uses_run(uses, i);
        const EdgeUse *use = uses.items + i;
        bool is_wound = run == 2 && corners[use[0].from] == corners[use[1].to];
        sides->leads.items[use->from] = true;
        for (size_t k = 0; k < run; ++k) {
            sides->rims.items[use[k].from] = (char)(run == 1   ? RIM_OPEN
                                                    : is_wound ? RIM_NONE
                                                               : RIM_TANGLED);
        }
    }
    free(uses.items);
    return status;
}

void sides_free(Sides *sides)
{
    free(sides->leads.items);
    free(sides->rims.items);
}
