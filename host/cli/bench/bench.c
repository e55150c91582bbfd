/* baize bench: times a built-in scene, and says how accurate the result was. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "baize/crossings.h"
#include "baize/seam.h"
#include "base/maths.h"
#include "base/system.h"
#include "cli/bench/report.h"
#include "cli/bench/scenes.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/profile.h"
#include "cli/common/progress.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"

/* A frame of a larger sheet takes long, so only some of its substeps are timed. */
#define LARGEST_IN_FRAMES 512
#define FEW_SUBSTEPS 32

typedef struct Bench {
    Options options;
    uint32_t substeps;
    uint32_t frames;
    bool json;
    bool no_peaks;
    BackendChoice backend;
    BaizeWorldDef backend_settings;
    BenchScenes scenes;
    BaizeBallState *balls;
    BenchResult result;
} Bench;

static BaizeStatus option_substeps(const char *name, const char *text, void *target,
                                   BaizeError *error)
{
    if (strcmp(text, "auto") == 0) {
        *(uint32_t *)target = BAIZE_SUBSTEPS_AUTO;
    } else if (option_positive(name, text, target, NULL) != BAIZE_OK) {
        return FAIL_USAGE(error, "%s is '%s'; use auto, or a whole number, 1 or more", name, text);
    }
    return BAIZE_OK;
}

static void declare_options(Bench *bench)
{
    Options *options = &bench->options;
    options_add(options, "--scene", "NAME", option_text, &bench->result.scene,
                "hang (default), drape, mesh, fabric, pile, breaks,\ncotton, cover or dress");
    options_add(options, "--size", "N", option_positive, &bench->result.size,
                "particles along each side (default: 256)");
    options_add(options, "--substeps", "N|auto", option_substeps, &bench->substeps,
                "substeps a frame (default: auto)");
    options_add(options, "--frames", "N", option_positive, &bench->frames,
                "frames to time (default: 120; or above a size of 512,\nonly a few substeps)");
    options_add(options, "--no-peaks", NULL, option_switch, &bench->no_peaks,
                "do not measure the device's bandwidth and arithmetic");
    options_add(options, "--json", NULL, option_switch, &bench->json, "print the result as JSON");
    profile_add_option(options, &bench->backend_settings);
    backend_add_choice(options, &bench->backend);
    backend_add_settings(options, &bench->backend_settings);
}

static BaizeStatus set_up(Bench *bench, const BaizeWorldDef *def, BaizeError *error)
{
    BenchResult *result = &bench->result;
    if (result->size < 2) {
        return FAIL_USAGE(error, "--size is %u; a sheet needs 2 or more", result->size);
    }
    double start_ms = system_ms();
    TRY(bench_scenes_create(result->scene, result->size, bench->substeps, &bench->scenes, error));
    TRY(baize_world_create_batch((const BaizeScene *const *)bench->scenes.items,
                                 bench->scenes.count, def, &result->world, error));
    result->setup_ms = system_ms() - start_ms;
    const BaizeWorldInfo *info = baize_world_info(result->world);
    backend_warn_unused(&bench->options, info->backend, info->backend);
    for (uint32_t i = 0; baize_world_warning(result->world, i); ++i) {
        status_warn("%s", baize_world_warning(result->world, i));
    }
    result->preroll_frames = info->preroll_frames;
    TRY(run_preroll(result->world, &result->preroll_ms, error));
    result->setup_ms += result->preroll_ms;
    result->stats.measures_stretch = info->vertex_count > 0;
    bench->balls = calloc((size_t)info->ball_count + 1, sizeof *bench->balls);
    return bench->balls ? BAIZE_OK : FAIL_MEMORY(error);
}

static BaizeStatus measure_overlap(Bench *bench, BaizeError *error)
{
    BenchResult *result = &bench->result;
    uint32_t count = baize_world_info(result->world)->ball_count;
    TRY(baize_world_read_balls(result->world, bench->balls, count, error));
    for (uint32_t a = 0; a < count; ++a) {
        double radius = baize_scene_ball(bench->scenes.items[0], 0)->radius;
        for (uint32_t b = a - a % BENCH_TABLE_BALLS; b < a; ++b) {
            double depth =
                2 * radius - point_distance(bench->balls[a].position, bench->balls[b].position);
            if (depth > result->overlap && bench->balls[a].pocket < 0 &&
                bench->balls[b].pocket < 0) {
                result->overlap = depth;
            }
        }
    }
    return BAIZE_OK;
}

static BaizeStatus time_frames(Bench *bench, BaizeError *error)
{
    RunStats *stats = &bench->result.stats;
    Progress progress = progress_start(bench->frames);
    BaizeStatus status = BAIZE_OK;
    while (status == BAIZE_OK && stats->frames < bench->frames && !signals_caught()) {
        progress_update(&progress, stats->frames);
        status = run_stats_step(stats, bench->result.world, error);
        status = status == BAIZE_OK ? measure_overlap(bench, error) : status;
    }
    progress_clear(&progress);
    return status;
}

/* The first is left out, since it is the first to touch the memory. */
static BaizeStatus time_substeps(BenchResult *result, BaizeError *error)
{
    TRY(baize_world_substep(result->world, error));
    TRY(baize_world_wait(result->world, error));
    double start_ms = system_ms();
    for (; result->stats.substeps < FEW_SUBSTEPS; ++result->stats.substeps) {
        TRY(baize_world_substep(result->world, error));
    }
    TRY(baize_world_wait(result->world, error));
    result->stats.step_ms = system_ms() - start_ms;
    return BAIZE_OK;
}

static BaizeStatus measure_end(Bench *bench, BaizeError *error)
{
    BenchResult *result = &bench->result;
    const BaizeScene *scene = bench->scenes.items[0];
    const BaizeClothDef *cloth = baize_scene_cloth(scene, 0);
    result->crossings = result->seam_gap = NAN;
    if (cloth && cloth->self_collision && result->stats.frames > 0) {
        uint64_t count = 0;
        TRY(baize_world_count_crossings(result->world, NULL, 0, &count, error));
        result->crossings = (double)count;
    }
    return baize_scene_seam_count(scene) > 0
               ? baize_world_measure_seams(result->world, &result->seam_gap, error)
               : BAIZE_OK;
}

static BaizeStatus measure(Bench *bench, BaizeError *error)
{
    BenchResult *result = &bench->result;
    BaizeWorldDef def = backend_world_def(&bench->backend, &bench->backend_settings);
    def.defers_preroll = true;
    TRY(set_up(bench, &def, error));
    signals_catch();
    bool has_frames =
        result->size <= LARGEST_IN_FRAMES || options_given(&bench->options, "--frames");
    TRY(has_frames ? time_frames(bench, error) : time_substeps(result, error));
    TRY(measure_end(bench, error));
    const BaizeWorldInfo *info = baize_world_info(result->world);
    DeviceNumber number;
    backend_fix(&def, info->backend, info->device_number, &number);
    def.profile = false;
    TRY(bench->no_peaks || signals_caught()
            ? BAIZE_OK
            : baize_backend_measure_peaks(&def, &result->peaks, error));
    if (bench->json) {
        return bench_print_json(result, error);
    }
    bench_print_text(result);
    return BAIZE_OK;
}

static int bench_main(char *const *arguments)
{
    Bench bench = {
        .options = {.help = &bench_command.help},
        .substeps = BAIZE_SUBSTEPS_AUTO,
        .frames = 120,
        .result = {.scene = "hang", .size = 256, .peaks = BAIZE_PEAKS_INIT},
    };
    declare_options(&bench);
    BaizeError error;
    BaizeStatus status = options_parse(&bench.options, arguments, 0, &error);
    if (status == BAIZE_OK && !bench.options.helped) {
        status = measure(&bench, &error);
    }
    baize_world_destroy(bench.result.world);
    bench_scenes_free(&bench.scenes);
    free(bench.balls);
    options_free(&bench.options);
    return status_conclude(status, &error);
}

const Command bench_command = {
    .help.name = "bench",
    .help.summary = "time a built-in scene",
    .help.synopsis =
        "Usage: baize bench [OPTION]...\n"
        "\n"
        "Times cloth, or pool breaks. The scenes cotton, cover and dress are like real\n"
        "jobs. Fewer substeps are faster and stretch more, so compare speeds only at\n"
        "equal stretch.\n",
    .help.examples = "  baize bench\n"
                     "  baize bench --scene drape --size 512 --backend opencl --frames 30\n"
                     "  baize bench --scene dress --size 64\n"
                     "  baize bench --backend cpu --threads 1 --substeps 100 --json\n",
    .main = bench_main,
};
