#include "model/cloth/fabric/tearing.h"

#include "mesh/mesh.h"

static int link_of(const ClothPlan *plan, size_t triangle, int corner)
{
    return TRIANGLE_AT(plan->first_triangle + (int)triangle, LINK_FIELDS, LINK_SLOT + corner % 3);
}

BaizeStatus tearing_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error)
{
    ClothPlan *plan = &model->cloth_plans.items[sheet->index];
    BaizeMesh *whole = NULL;
    TRY(baize_scene_cloth_mesh(scene, cloth, &whole, error));
    BaizeStatus status = mesh_triangulated(whole, &plan->torn, error);
    baize_mesh_destroy(whole);
    TRY(status);
    TRY(GROW_TO(model->tears, model->stride, error));
    for (size_t t = 0; t < sheet->triangles.count; ++t) {
        const Triangle *triangle = &sheet->triangles.items[t];
        for (int k = 0; k < 3; ++k) {
            /* A collapsed triangle does not follow tears, so it is shown as a point. */
            int corner = triangle->flipped ? 3 - k : k;
            if (triangle->kind == TRIANGLE_COLLAPSED) {
                corner = 0;
                plan->torn->corners[3 * t + (size_t)k] = plan->torn->corners[3 * t];
            }
            TRY(ARRAY_PUSH(plan->corner_links, link_of(plan, t, corner), error));
            Edge side = {(uint32_t)link_of(plan, t, k + 1), (uint32_t)link_of(plan, t, k + 2),
                         rest_distance(sheet, triangle->vertices[(k + 1) % 3],
                                       triangle->vertices[(k + 2) % 3])};
            bool is_first = triangle->across[k] == NO_HINGE || triangle->across[k] / 3 > t;
            if (triangle->kind == TRIANGLE_REGULAR && triangle->is_side[k] && is_first) {
                TRY(ARRAY_PUSH(model->torn_edges, side, error));
            }
        }
    }
    return BAIZE_OK;
}
