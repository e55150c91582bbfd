#include "model/sheet.h"

#include <stdlib.h>

#include "model/scene.h"

BaizeStatus sheet_open(const BaizeScene *scene, uint32_t cloth, Sheet *sheet, BaizeError *error)
{
    sheet->def = baize_scene_cloth(scene, cloth);
    const BaizeSpringNetworkDef *springs = sheet->def->material->springs;
    sheet->stiffness[STRUCTURAL] = springs->structural;
    sheet->stiffness[SHEAR] = springs->shear;
    sheet->stiffness[BEND] = springs->bend;
    TRY(baize_scene_cloth_mesh(scene, cloth, &sheet->placed, error));
    sheet->welds = scene->cloths.items[cloth]->welds;
    welds_join_faces(sheet->welds, sheet->placed);
    sheet->mesh = baize_mesh_def(sheet->placed);
    TRY(sheet_weigh(sheet, scene, cloth, error));
    return is_grid(sheet) ? BAIZE_OK : sheet_find_springs(sheet, error);
}

void sheet_close(Sheet *sheet)
{
    baize_mesh_destroy(sheet->placed);
    free(sheet->inverse_masses);
    free(sheet->springs.items);
    free(sheet->limits.items);
    free(sheet->tile_starts.items);
}
