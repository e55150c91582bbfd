/* baize check: says what a scene holds and needs, without running it. */
#include <stdio.h>

#include "base/system.h"
#include "cli/check/findings.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/options/scene_options.h"
#include "cli/common/status.h"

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
            world ? system_peak_memory_bytes() : minimum.setup_bytes + minimum.buffer_bytes,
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
