/* What `baize check --json` prints. Fields that the report has too are named as they are there. */
#include "cli/common/output/json.h"
#include "base/array.h"
#include "cli/check/findings.h"

static json_t *to_json_defects(const BaizeMeshSurvey *survey)
{
    Defect defects[DEFECT_KINDS];
    check_list_defects(survey, defects);
    JsonField fields[DEFECT_KINDS];
    for (size_t i = 0; i < DEFECT_KINDS; ++i) {
        fields[i] = (JsonField){defects[i].key, json_integer(defects[i].count)};
    }
    return to_json_object(fields, DEFECT_KINDS);
}

static json_t *to_json_survey(const BaizeMeshSurvey *survey)
{
    const JsonField fields[] = {
        {"vertices", json_integer(survey->vertices)},
        {"welded_vertices", json_integer(survey->welded_vertices)},
        {"faces", json_integer(survey->faces)},
        {"triangles", json_integer(survey->triangles)},
        {"edges", json_integer(survey->edges)},
        {"boundary_edges", json_integer(survey->boundary_edges)},
        {"pieces", json_integer(survey->pieces)},
        {"area", to_json_number(survey->area)},
        {"bounds",
         json_pack("[o o]", to_json_point(survey->bounds_min), to_json_point(survey->bounds_max))},
        {"shortest_edge", to_json_number(survey->shortest_edge)},
        {"mean_edge", to_json_number(survey->mean_edge)},
        {"longest_edge", to_json_number(survey->longest_edge)},
        {"defects", to_json_defects(survey)},
    };
    return to_json_object(fields, COUNT_OF(fields));
}

static json_t *to_json_grid(const BaizeClothDef *cloth)
{
    return json_pack("{s[II] s[ff]}", "particles", (json_int_t)cloth->grid_particles[0],
                     (json_int_t)cloth->grid_particles[1], "size",
                     cloth->scale * cloth->grid_size[0], cloth->scale * cloth->grid_size[1]);
}

static json_t *to_json_shapes(const BaizeScene *scene)
{
    json_t *cloths = to_json_cloths(scene);
    for (uint32_t i = 0; i < baize_scene_cloth_count(scene); ++i) {
        const BaizeMeshSurvey *survey = baize_scene_cloth_survey(scene, i);
        json_t *shape = survey ? to_json_survey(survey) : to_json_grid(baize_scene_cloth(scene, i));
        if (json_object_set_new(json_array_get(cloths, i), survey ? "mesh" : "grid", shape) != 0) {
            json_decref(cloths);
            return NULL;
        }
    }
    return cloths;
}

static json_t *to_json_table(const BaizeTableDef *table)
{
    if (!table) {
        return json_null();
    }
    return json_pack("{sf sf ss}", "length", table->length, "width", table->width, "pockets",
                     check_pockets_name(table->pockets));
}

static json_t *to_json_all_warnings(const Findings *findings)
{
    json_t *warnings = json_array();
    for (uint32_t i = 0; warnings && check_warning(findings, i); ++i) {
        warnings = to_json_appended(warnings, to_json_text(check_warning(findings, i)));
    }
    return warnings;
}

BaizeStatus check_print_json(const Findings *findings, BaizeError *error)
{
    const BaizeScene *scene = findings->scene;
    const BaizeWorldInfo *info = findings->world ? baize_world_info(findings->world) : NULL;
    const JsonField fields[] = {
        {"version", to_json_text(baize_version())},
        {"scene", to_json_text(baize_scene_input(scene, 0))},
        {"fits", json_boolean(info)},
        {"particles", json_integer(baize_scene_vertex_count(scene))},
        {"pins", json_integer(baize_scene_pin_count(scene))},
        {"colliders", json_integer(baize_scene_collider_count(scene))},
        {"balls", json_integer(baize_scene_ball_count(scene))},
        {"scene_springs", json_integer(baize_scene_spring_count(scene))},
        {"paths", json_integer(check_path_count(scene))},
        {"table", to_json_table(baize_scene_table(scene))},
        {"shots", json_integer(baize_scene_shot_count(scene))},
        {"cloths", to_json_shapes(scene)},
        {"crossings", info ? json_integer((json_int_t)info->start_crossings) : json_null()},
        {"fps", to_json_number(baize_scene_def(scene)->fps)},
        {"frames", json_integer(findings->frames)},
        {"substeps", info ? json_integer(info->substeps) : json_null()},
        {"substeps_reason", to_json_text(info ? info->substeps_reason : NULL)},
        {"buffer_bytes", json_integer((json_int_t)findings->buffer_bytes)},
        {"host_bytes", json_integer((json_int_t)findings->host_bytes)},
        {"machine_bytes", json_integer((json_int_t)findings->machine_bytes)},
        {"frame_bytes", json_integer((json_int_t)findings->frame_bytes)},
        {"warnings", to_json_all_warnings(findings)},
    };
    return print_json(stdout, to_json_object(fields, COUNT_OF(fields)), 2, error);
}
