/* baize bench: times a built-in scene, and says how accurate the result was. */
#include <stdio.h>
#include <string.h>

#include "backend_options.h"
#include "bench_scenes.h"
#include "commands.h"
#include "json_writer.h"
#include "phrase.h"
#include "progress.h"
#include "signals.h"
#include "status.h"
#include "tally.h"

typedef struct Bench {
    Options options;
    const char *scene_name;
    uint32_t size;
    uint32_t substeps;
    uint32_t frames;
    bool json;
    BackendChoice backend;
    BaizeWorldDef backend_settings;
    BaizeScene *scene;
    BaizeWorld *world;
    Tally tally;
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
    options_add(options, "--scene", "hang|drape", option_text, &bench->scene_name,
                "a sheet that swings from one edge (default), or one\nthat falls on a sphere");
    options_add(options, "--size", "N", option_positive, &bench->size,
                "particles along each side (default: 256)");
    options_add(options, "--substeps", "N|auto", option_substeps, &bench->substeps,
                "substeps a frame (default: auto)");
    options_add(options, "--frames", "N", option_positive, &bench->frames,
                "frames to time (default: 120)");
    options_add(options, "--json", NULL, option_switch, &bench->json, "print the result as JSON");
    backend_add_choice(options, &bench->backend);
    backend_add_settings(options, &bench->backend_settings);
}

/* Some drivers finish compiling a kernel at its first launch. One substep, then undone, keeps that
 * out of the timing and leaves the trajectory as `run` would give it. */
static BaizeStatus warm_up(BaizeWorld *world, BaizeError *error)
{
    BaizeSnapshot *start = NULL;
    TRY(baize_world_snapshot(world, &start, error));
    BaizeStatus status = baize_world_substep(world, error);
    if (status == BAIZE_OK) {
        status = baize_world_restore(world, start, error);
    }
    baize_snapshot_destroy(start);
    return status;
}

static BaizeStatus set_up(Bench *bench, BaizeError *error)
{
    if (bench->size < 2) {
        return FAIL_USAGE(error, "--size is %u; a sheet needs 2 or more", bench->size);
    }
    TRY(bench_scene_create(bench->scene_name, bench->size, bench->substeps, &bench->scene, error));
    TRY(backend_create_world(&bench->backend, &bench->backend_settings, bench->scene, &bench->world,
                             error));
    BaizeBackend backend = baize_world_info(bench->world)->backend;
    backend_warn_unused(&bench->options, backend, backend);
    for (uint32_t i = 0; baize_world_warning(bench->world, i); ++i) {
        status_warn("%s", baize_world_warning(bench->world, i));
    }
    return backend == BAIZE_BACKEND_OPENCL ? warm_up(bench->world, error) : BAIZE_OK;
}

static BaizeStatus time_frames(Bench *bench, BaizeError *error)
{
    Progress progress = progress_start(bench->frames);
    BaizeStatus status = BAIZE_OK;
    while (status == BAIZE_OK && bench->tally.frames < bench->frames && !signals_caught()) {
        progress_update(&progress, bench->tally.frames);
        status = tally_step(&bench->tally, bench->world, error);
    }
    progress_clear(&progress);
    return status;
}

static double ns_per_particle_substep(const Bench *bench)
{
    const BaizeWorldInfo *info = baize_world_info(bench->world);
    return tally_ms_per_frame(&bench->tally) * 1e6 / info->vertex_count / info->substeps;
}

static double bytes_per_particle(const BaizeWorldInfo *info)
{
    return (double)info->buffer_bytes / info->vertex_count;
}

static BaizeStatus print_json(const Bench *bench, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(bench->world);
    const JsonField fields[] = {
        {"version", to_json_text(baize_version())},
        {"scene", to_json_text(bench->scene_name)},
        {"size", json_integer(bench->size)},
        {"backend", to_json_text(baize_backend_name(info->backend))},
        {"device", to_json_text(info->device)},
        {"driver", to_json_text(info->driver)},
        {"layout", to_json_text(info->layout)},
        {"threads", json_integer(info->threads)},
        {"substeps", json_integer(info->substeps)},
        {"frames", json_integer(bench->tally.frames)},
        {"ms_per_frame", to_json_number(tally_ms_per_frame(&bench->tally))},
        {"ns_per_particle_substep", to_json_number(ns_per_particle_substep(bench))},
        {"stretch", to_json_stretch(tally_stretch(&bench->tally))},
        {"launches", json_integer(info->launches)},
        {"buffer_bytes", json_integer((json_int_t)info->buffer_bytes)},
        {"bytes_per_particle", to_json_number(bytes_per_particle(info))},
        {"warnings", to_json_warnings(bench->world)},
    };
    return print_json_object(stdout, fields, COUNT_OF(fields), error);
}

static void print_text(const Bench *bench)
{
    const BaizeWorldInfo *info = baize_world_info(bench->world);
    BaizeStretch stretch = tally_stretch(&bench->tally);
    printf("Scene:    %s, %u x %u, %s of %s\n", bench->scene_name, bench->size, bench->size,
           phrase_count(bench->tally.frames, "frame").text,
           phrase_count(info->substeps, "substep").text);
    printf("Back end: %s\n", backend_label(bench->world).text);
    printf("Driver:   %s\n", info->driver);
    printf("Speed:    %.3f ms per frame, %.2f ns per particle per substep\n",
           tally_ms_per_frame(&bench->tally), ns_per_particle_substep(bench));
    printf("Stretch:  mean %.3f%%, max %.2f%%\n", 100 * stretch.mean, 100 * stretch.max);
    printf("Launches: %u per substep\n", info->launches);
    printf("Memory:   %.0f bytes per particle, %s in all\n", bytes_per_particle(info),
           phrase_bytes(info->buffer_bytes).text);
}

static BaizeStatus measure(Bench *bench, BaizeError *error)
{
    TRY(set_up(bench, error));
    signals_catch();
    TRY(time_frames(bench, error));
    if (bench->json) {
        return print_json(bench, error);
    }
    print_text(bench);
    return BAIZE_OK;
}

static int bench_main(char *const *arguments)
{
    Bench bench = {
        .options = {.help = &bench_command.help},
        .scene_name = "hang",
        .size = 256,
        .substeps = BAIZE_SUBSTEPS_AUTO,
        .frames = 120,
        .tally = {.measures_stretch = true},
    };
    declare_options(&bench);
    BaizeError error;
    BaizeStatus status = options_parse(&bench.options, arguments, 0, &error);
    if (status == BAIZE_OK && !bench.options.helped) {
        status = measure(&bench, &error);
    }
    baize_world_destroy(bench.world);
    baize_scene_destroy(bench.scene);
    options_free(&bench.options);
    return status_conclude(status, &error);
}

const Command bench_command = {
    .help.name = "bench",
    .help.summary = "time a built-in scene",
    .help.synopsis =
        "Usage: baize bench [OPTION]...\n"
        "\n"
        "Times a 1 m sheet of rigid springs. Fewer substeps are faster and stretch more,\n"
        "so compare speeds only at equal stretch.\n",
    .help.examples = "  baize bench\n"
                     "  baize bench --scene drape --size 512 --backend opencl --frames 30\n"
                     "  baize bench --backend cpu --threads 1 --substeps 100 --json\n",
    .main = bench_main,
};
