#include "cli/check/findings.h"

#include <string.h>

void check_list_defects(const BaizeMeshSurvey *survey, Defect defects[DEFECT_KINDS])
{
    const Defect all[DEFECT_KINDS] = {
        {"degenerate_faces", "degenerate faces", survey->degenerate_faces},
        {"duplicate_faces", "duplicate faces", survey->duplicate_faces},
        {"non_manifold_edges", "non-manifold edges", survey->non_manifold_edges},
        {"non_manifold_vertices", "non-manifold vertices", survey->non_manifold_vertices},
        {"miswound_edges", "mis-wound edges", survey->miswound_edges},
        {"unused_vertices", "unused vertices", survey->unused_vertices},
        {"coincident_vertices", "coincident vertices", survey->coincident_vertices},
    };
    memcpy(defects, all, sizeof all);
}

uint32_t check_path_count(const BaizeScene *scene)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < baize_scene_pin_count(scene); ++i) {
        count += baize_scene_pin(scene, i)->path != NULL;
    }
    for (uint32_t i = 0; i < baize_scene_collider_count(scene); ++i) {
        count += baize_scene_collider(scene, i)->path != NULL;
    }
    for (uint32_t i = 0; i < baize_scene_ball_count(scene); ++i) {
        count += baize_scene_ball(scene, i)->path != NULL;
    }
    return count;
}

const char *check_pockets_name(BaizePockets pockets)
{
    static const char *const names[] = {[BAIZE_POCKETS_CLOSED] = "closed",
                                        [BAIZE_POCKETS_OPEN] = "open",
                                        [BAIZE_POCKETS_NETS] = "nets"};
    return names[pockets];
}

const char *check_warning(const Findings *findings, uint32_t index)
{
    return findings->world ? baize_world_warning(findings->world, index)
                           : baize_scene_warning(findings->scene, index);
}
