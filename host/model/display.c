#include "model/display.h"

#include <stdlib.h>

#include "baize/display.h"
#include "model/cloth/open_sheet.h"
#include "model/cloth/springs/springs.h"

_Static_assert(sizeof(DisplayVertex) == sizeof(BaizeDisplayVertex),
               "kernels write the API's record");
_Static_assert((int)BAIZE_SPRING_BEND == BEND, "the kernels' order is the API's");

/* Labels each grid slot with the index of a window that writes it. */
static void number_windows(const Model *model, int *tiles)
{
    for (size_t p = 0; p < model->passes.count; ++p) {
        Pass pass = model->passes.items[p];
        if (pass.kernel != KERNEL_grid_springs && pass.kernel != KERNEL_grid_fabric &&
            pass.kernel != KERNEL_grid_project) {
            continue;
        }
        int halo = pass.kernel == KERNEL_grid_project ? PROJECT_HALO : FORCE_HALO;
        for (int task = pass.first_task; task < pass.first_task + pass.tasks; ++task) {
            Window window = model->windows.items[task];
            ClothInts cloth = model->cloth_ints.items[window.cloth];
            for (int y = halo; y < window.height * BLOCK - halo; ++y) {
                for (int x = halo; x < window.width * BLOCK - halo; ++x) {
                    int slot = GRID_SLOT(GRID_BLOCKS(cloth.columns), window.x + x / BLOCK,
                                         window.y + y / BLOCK, y % BLOCK * BLOCK + x % BLOCK);
                    tiles[cloth.first_slot + slot] = task;
                }
            }
        }
    }
}

BaizeStatus display_add(Model *model, BaizeError *error)
{
    TRY(ARRAY_GROW(model->grabbed, MAX_GRABBED, error));
    TRY(ARRAY_GROW(model->grabbed_targets, 3 * (size_t)MAX_GRABBED, error));
    const Lod *lod = &model->lod;
    const int *slots = model->vertex_slots.items;
    int cloth = 0;
    for (size_t v = 0; lod->details.count == 0 && v < model->vertex_slots.count; ++v) {
        cloth += v == model->cloth_ends.items[cloth];
        TRY(ARRAY_PUSH(model->shown, ((Shown){cloth, slots[v], 0, {-1, -1}}), error));
    }
    for (size_t v = 0; v < lod->details.count; ++v) {
        cloth += v == lod->cloth_ends.items[cloth];
        const uint32_t *corners = lod->details.items[v].corners;
        bool is_own = corners[0] == corners[1];
        Shown shown = {
            cloth, slots[corners[0]], 0, {is_own ? -1 : slots[corners[1]], slots[corners[2]]}};
        TRY(ARRAY_PUSH(model->shown, shown, error));
        TRY(ARRAY_PUSH(model->shown_details, lod->details.items[v].reals, error));
    }
    for (cloth = 0; cloth < (int)model->cloth_plans.count; ++cloth) {
        const ClothPlan *plan = &model->cloth_plans.items[cloth];
        for (size_t k = 0; k < plan->corner_links.count; ++k) {
            Shown shown = {cloth, ~plan->corner_links.items[k], 0, {-1, -1}};
            TRY(ARRAY_PUSH(model->shown, shown, error));
        }
    }
    return BAIZE_OK;
}

BaizeStatus display_number_tiles(Model *model, BaizeError *error)
{
    int *tiles = calloc((size_t)model->stride, sizeof *tiles);
    if (tiles == NULL) {
        return FAIL_MEMORY(error);
    }
    /* The default, for mesh fabrics, which have no tiles: runs of consecutive slots. */
    for (int slot = 0; slot < model->stride; ++slot) {
        tiles[slot] = (int)(model->windows.count + model->tiles.count) + slot / TILE_PARTICLES;
    }
    number_windows(model, tiles);
    for (size_t t = 0; t < model->tiles.count; ++t) {
        Tile tile = model->tiles.items[t];
        for (int i = 0; tile.in_order && i < tile.count; ++i) {
            tiles[tile.first + i] = (int)(model->windows.count + t);
        }
    }
    for (size_t i = 0; i < model->shown.count; ++i) {
        Shown *shown = &model->shown.items[i];
        shown->tile =
            tiles[shown->source >= 0 ? shown->source : model->triangle_links.items[~shown->source]];
    }
    free(tiles);
    return BAIZE_OK;
}

BaizeStatus baize_scene_visit_springs(const BaizeScene *scene, uint32_t cloth,
                                      BaizeSpringVisitor *visit, void *context, BaizeError *error)
{
    if (scene == NULL || visit == NULL || cloth >= baize_scene_cloth_count(scene)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "there is no cloth %u, or no visitor", cloth);
    }
    Sheet sheet = {0};
    BaizeStatus status = sheet_open(scene, cloth, &sheet, error);
    if (status == BAIZE_OK && sheet.is_grid) {
        status = sheet_find_springs(&sheet, error);
    }
    uint32_t first = baize_scene_cloth_first_vertex(scene, cloth);
    for (size_t i = 0; status == BAIZE_OK && i < sheet.springs.count; ++i) {
        Spring spring = sheet.springs.items[i];
        if (sheet.stiffness[spring.family] > 0 || is_fabric(&sheet)) {
            visit(context, (BaizeSpringKind)spring.family, first + spring.a, first + spring.b);
        }
    }
    sheet_close(&sheet);
    return status;
}
