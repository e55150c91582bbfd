/* baize check: says what a scene holds and needs, without running it. */
#include "cli/check/check.h"

#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/common/backend_options.h"
#include "cli/common/scene_options.h"
#include "cli/common/status.h"
#include "cli/common/tally.h"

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

/* Substeps and buffers are read off a real world, so they cannot disagree with a run's. It is on
 * the CPU, which every machine has, and is never stepped. */
static BaizeStatus examine(const BaizeScene *scene, uint32_t frames, bool as_json,
                           BaizeError *error)
{
    BaizeMemoryEstimate minimum = BAIZE_MEMORY_ESTIMATE_INIT;
    TRY(baize_world_estimate_memory(scene, &minimum, error));
    BackendChoice cpu = {.def = BAIZE_WORLD_DEF_INIT};
    cpu.def.backend = BAIZE_BACKEND_CPU;
    cpu.def.defers_preroll = true;
    BaizeWorld *world = NULL;
    BaizeStatus status = backend_create_world(&cpu, &cpu.def, scene, &world, error);
    if (status != BAIZE_OK && status != BAIZE_OUT_OF_MEMORY) {
        return status;
    }
    const Findings findings = {
        .scene = scene,
        .world = world,
        .frames = frames,
        .frame_bytes = 3 * sizeof(float) * baize_scene_vertex_count(scene),
        .buffer_bytes = world ? baize_world_info(world)->buffer_bytes : minimum.buffer_bytes,
        .host_bytes =
            world ? tally_peak_resident_bytes() : minimum.setup_bytes + minimum.buffer_bytes,
        .machine_bytes = minimum.machine_bytes,
    };
    if (as_json) {
        status =
            status_first(status, check_print_json(&findings, error_unless_failed(status, error)));
    } else {
        check_print_text(&findings);
    }
    fflush(stdout); /* So that a failure is told last. */
    baize_world_destroy(world);
    return status;
}

static int check_main(char *const *arguments)
{
    Options options = {.help = &check_command.help};
    SceneOptions scene_options = {0};
    bool as_json = false;
    options_add(&options, "--json", NULL, option_switch, &as_json, "print JSON in place of text");
    scene_options_add(&options, &scene_options);
    BaizeScene *scene = NULL;
    BaizeError error;
    BaizeStatus status = options_parse(&options, arguments, 1, &error);
    if (status == BAIZE_OK && !options.helped) {
        status = scene_options_load(&options, &scene_options, &scene, &error);
    }
    if (scene) {
        status = examine(scene, scene_options.frames, as_json, &error);
    }
    baize_scene_destroy(scene);
    options_free(&options);
    return status_conclude(status, &error);
}

const Command check_command = {
    .help.name = "check",
    .help.summary = "show the size, defects and needs of a scene or a mesh",
    .help.synopsis =
        "Usage: baize check SCENE|MESH [OPTION]...\n"
        "\n"
        "Sets a scene up without running it, and prints its size, its meshes' defects,\n"
        "its crossings and warnings, and the substeps and memory that it needs. An OBJ or\n"
        "PLY file is taken as a scene of one cloth. It needs no OpenCL device.\n",
    .help.examples = "  baize check scenes/drape.yaml\n"
                     "  baize check shirt.obj --json\n"
                     "  baize check shirt.ply --set cloths.0.scale=0.01 --set cloths.0.weld=true\n",
    .main = check_main,
};
