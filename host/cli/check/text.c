/* What `baize check` prints for people. */
#include <stdio.h>

#include "base/text.h"
#include "cli/check/findings.h"
#include "cli/common/output/format.h"

static ShortText format_vertices(uint32_t count)
{
    return format_count_irregular(count, "vertex", "vertices");
}

static void print_defects(const BaizeMeshSurvey *survey)
{
    Defect defects[DEFECT_KINDS];
    check_list_defects(survey, defects);
    bool any = false;
    for (size_t i = 0; i < DEFECT_KINDS; ++i) {
        if (defects[i].count > 0) {
            printf("  %-10s%s: %u\n", any ? "" : "defects", defects[i].label, defects[i].count);
            any = true;
        }
    }
    if (!any) {
        puts("  defects   none");
    }
}

static void print_mesh(const BaizeMeshSurvey *survey, uint32_t vertex_count)
{
    const double *low = survey->bounds_min;
    const double *high = survey->bounds_max;
    printf("  mesh      %s, %s (%s), %s\n", format_vertices(survey->vertices).text,
           format_count(survey->faces, "face").text,
           format_count(survey->triangles, "triangle").text,
           format_count(survey->pieces, "piece").text);
    if (survey->welded_vertices > 0) {
        printf("  weld      joins %s more to those\n",
               format_vertices(survey->welded_vertices).text);
    }
    uint32_t added = vertex_count - survey->vertices - survey->welded_vertices;
    if (added > 0) {
        printf("  subdivide adds %s\n", format_vertices(added).text);
    }
    printf("  size      %.4g x %.4g x %.4g m, with an area of %.4g m^2\n", high[0] - low[0],
           high[1] - low[1], high[2] - low[2], survey->area);
    printf("  bounds    [%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g]\n", low[0], low[1], low[2],
           high[0], high[1], high[2]);
    printf("  edges     %.3g to %.3g m, %.3g m on average; %s\n", survey->shortest_edge,
           survey->longest_edge, survey->mean_edge,
           format_count(survey->boundary_edges, "boundary edge").text);
    print_defects(survey);
}

static void print_cloth(const BaizeScene *scene, uint32_t index)
{
    const BaizeClothDef *cloth = baize_scene_cloth(scene, index);
    const BaizeMeshSurvey *survey = baize_scene_cloth_survey(scene, index);
    fputs("\nCloth '", stdout);
    print_sanitized(stdout, cloth->name, "");
    fputs("'\n", stdout);
    if (survey) {
        print_mesh(survey, baize_scene_cloth_vertex_count(scene, index));
        return;
    }
    printf("  grid      %u x %u particles\n", cloth->grid_particles[0], cloth->grid_particles[1]);
    printf("  size      %.4g x %.4g m\n", cloth->scale * cloth->grid_size[0],
           cloth->scale * cloth->grid_size[1]);
}

static void print_pool(const BaizeScene *scene)
{
    const BaizeTableDef *table = baize_scene_table(scene);
    uint32_t shots = baize_scene_shot_count(scene);
    if (table) {
        printf("Pool:     a table of %g x %g m (pockets: %s), %s\n", table->length, table->width,
               check_pockets_name(table->pockets), format_count(shots, "shot").text);
    } else if (shots > 0) {
        printf("Pool:     no table, %s\n", format_count(shots, "shot").text);
    }
}

static void print_needs(const Findings *findings)
{
    uint32_t particles = baize_scene_vertex_count(findings->scene);
    const char *bound = findings->world ? "" : "at least ";
    if (findings->world) {
        const BaizeWorldInfo *info = baize_world_info(findings->world);
        printf("\nSubsteps: %s a frame, set by %s\n",
               format_range(info->least_substeps, info->substeps).text, info->substeps_reason);
    } else {
        puts("\nSubsteps: unknown, as the scene is too big to set up on this machine");
    }
    printf("Memory:   %s%s on the device", bound, text_bytes(findings->buffer_bytes).text);
    if (particles > 0) {
        printf(", which is %s a particle", text_bytes(findings->buffer_bytes / particles).text);
    }
    printf("\n          %s%s to set up on the CPU; this machine has %s\n", bound,
           text_bytes(findings->host_bytes).text, text_bytes(findings->machine_bytes).text);
    printf("Output:   %s a frame as .npy or .pc2, %s in all\n",
           text_bytes(findings->frame_bytes).text,
           text_bytes(findings->frame_bytes * (findings->frames + UINT64_C(1))).text);
}

void check_print_text(const Findings *findings)
{
    const BaizeScene *scene = findings->scene;
    printf("Scene:    %s, %s, %s, %s; %s at %g fps\n",
           format_count(baize_scene_vertex_count(scene), "particle").text,
           format_count(baize_scene_pin_count(scene), "pin").text,
           format_count(baize_scene_collider_count(scene), "collider").text,
           format_count(baize_scene_ball_count(scene), "ball").text,
           format_count(findings->frames, "frame").text, baize_scene_def(scene)->fps);
    uint32_t paths = check_path_count(scene);
    uint32_t springs = baize_scene_spring_count(scene);
    if (paths > 0 || springs > 0) {
        printf("Motion:   %s, %s\n", format_count(paths, "path").text,
               format_count(springs, "spring").text);
    }
    print_pool(scene);
    for (uint32_t i = 0; i < baize_scene_cloth_count(scene); ++i) {
        print_cloth(scene, i);
    }
    if (findings->world && baize_scene_cloth_count(scene) > 0) {
        printf("\nStart:    %s\n",
               format_count(baize_world_info(findings->world)->start_crossings, "crossing").text);
    }
    print_needs(findings);
    for (uint32_t i = 0; check_warning(findings, i); ++i) {
        printf("Warning:  %s\n", check_warning(findings, i));
    }
}
