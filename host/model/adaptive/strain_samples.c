#include "model/adaptive/strain_samples.h"

static bool is_all_rigid(const Sheet *sheet)
{
    return !is_fabric(sheet) && !sheet->is_mesh_fabric && is_rigid(sheet, STRUCTURAL) &&
           !is_elastic(sheet, SHEAR) && !is_elastic(sheet, BEND);
}

bool scene_may_sample_strain(const BaizeScene *scene, const Sheet *sheets)
{
    bool may = baize_scene_def(scene)->substeps == BAIZE_SUBSTEPS_AUTO &&
               baize_scene_air(scene)->density == 0 && baize_scene_cloth_count(scene) > 0 &&
               baize_scene_ball_count(scene) == 0 && baize_scene_spring_count(scene) == 0 &&
               baize_scene_seam_count(scene) == 0;
    for (uint32_t c = 0; may && c < baize_scene_cloth_count(scene); ++c) {
        may = is_all_rigid(&sheets[c]);
    }
    return may;
}

BaizeStatus strain_samples_add(Model *model, const Sheet *sheet, size_t first_edge,
                               BaizeError *error)
{
    uint64_t count = model->edges.count - first_edge;
    if (count == 0) {
        return BAIZE_OK;
    }
    TRY(ARRAY_GROW(model->sampled_cloths, 1, error));
    SampledCloth *sampled = &ARRAY_LAST(model->sampled_cloths);
    sampled->scene = model->cloth_plans.items[sheet->index].ints.scene;
    for (uint32_t k = 0; k < STRAIN_SAMPLES; ++k) {
        /* A golden-ratio sequence covers the edges evenly, and does not alias with a grid's
         * rows. */
        uint32_t fraction = k * 2654435769U;
        Edge edge = model->edges.items[first_edge + (size_t)(fraction * count >> 32)];
        StrainSample sample = {
            {model->vertex_slots.items[edge.a], model->vertex_slots.items[edge.b]}};
        sampled->rests[k] = edge.rest;
        TRY(ARRAY_PUSH(model->strain_samples, sample, error));
    }
    return ARRAY_GROW(model->sample_lengths, STRAIN_SAMPLES, error);
}
