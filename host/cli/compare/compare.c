/* baize compare: its options, and which kind of comparison they ask for. */
#include <stdlib.h>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/options/scene_options.h"
#include "cli/common/status.h"
#include "cli/compare/modes.h"
#include "cli/compare/plot.h"

typedef struct Comparison {
    Options options;
    size_t file_option_count; /* the leading options, which also apply to two .npy files */
    SceneOptions scene_options;
    BackendChoice backends[2];
    BaizeWorldDef backend_settings;
    const char *resume_path;
    BaizeScene *scene;
    BaizeCheckpoint *checkpoint;
    BaizeWorld *worlds[2];
    Distances distances;
    bool different;
} Comparison;

static BaizeStatus option_svg(const char *name, const char *text, void *target, BaizeError *error)
{
    if (!path_has_extension(text, ".svg")) {
        return FAIL_USAGE(error, "%s is '%s'; the plot is SVG, so end its name in .svg", name,
                          text);
    }
    return option_text(name, text, target, error);
}

static void declare_options(Comparison *comparison)
{
    Options *options = &comparison->options;
    Distances *distances = &comparison->distances;
    options_add(options, "--tolerance", "METRES", option_distance, &distances->tolerance,
                "the largest distance that passes (default: 0)");
    options_add(options, "--csv", "FILE", option_text, &distances->csv_path,
                "write the distances of every frame");
    options_add(options, "--plot", "FILE.svg", option_svg, &distances->plot_path,
                "plot them on a log scale");
    comparison->file_option_count = options->count;
    options_add(options, "--a", "BACKEND", option_backend, &comparison->backends[0],
                "the first back end (default: cpu): auto, opencl, cpu\n"
                "or reference. Settings of its own may follow, as in\n"
                "opencl:1, opencl:pocl,shape=gpu or cpu,threads=4");
    options_add(options, "--b", "BACKEND", option_backend, &comparison->backends[1],
                "the second (default: opencl)");
    options_add(options, "--resume", "FILE", option_text, &comparison->resume_path,
                "start both from a checkpoint of 'baize run'");
    scene_options_add(options, &comparison->scene_options);
    backend_add_settings(options, &comparison->backend_settings);
}

static BaizeStatus compare_backends(Comparison *comparison, BaizeError *error)
{
    const WordList *operands = &comparison->options.operands;
    if (operands->count == 0 || path_has_extension(operands->items[0], ".npy")) {
        return FAIL_USAGE(error, "compare needs a scene, two .npy files or two hash logs; see "
                                 "'baize compare --help'");
    }
    TRY(scene_options_load(&comparison->options, &comparison->scene_options, &comparison->scene,
                           error));
    TRY(distances_check(&comparison->distances, comparison->scene, &comparison->resume_path, 1,
                        error));
    if (comparison->resume_path) {
        TRY(scene_options_open_checkpoint(comparison->resume_path, comparison->scene,
                                          comparison->scene_options.frames, &comparison->checkpoint,
                                          error));
        comparison->backend_settings.defers_preroll = true;
    }
    BaizeWorld **worlds = comparison->worlds;
    for (int side = 0; side < 2; ++side) {
        TRY(backend_create_world(&comparison->backends[side], &comparison->backend_settings,
                                 comparison->scene, &worlds[side], error));
        if (comparison->checkpoint) {
            TRY(baize_world_resume(worlds[side], comparison->checkpoint, error));
        }
    }
    backend_warn_unused(&comparison->options, baize_world_info(worlds[0])->backend,
                        baize_world_info(worlds[1])->backend);
    return compare_worlds(worlds, comparison->scene_options.frames, &comparison->distances,
                          &comparison->different, error);
}

static BaizeStatus compare_files(Comparison *comparison, BaizeError *error)
{
    const Options *options = &comparison->options;
    const char *const *paths = options->operands.items;
    bool are_frames = path_has_extension(paths[0], ".npy");
    if (are_frames != path_has_extension(paths[1], ".npy")) {
        return FAIL_USAGE(error, "cannot compare %s with %s: give two .npy files or two hash logs",
                          paths[0], paths[1]);
    }
    for (size_t i = are_frames ? comparison->file_option_count : 0; i < options->count; ++i) {
        if (options->items[i].given) {
            return FAIL_USAGE(error, "%s does not apply to %s", options->items[i].name,
                              are_frames ? "two .npy files" : "two hash logs");
        }
    }
    if (are_frames) {
        return compare_frames(paths, &comparison->distances, &comparison->different, error);
    }
    return compare_logs(paths, &comparison->different, error);
}

static int compare_main(char *const *arguments)
{
    Comparison comparison = {
        .options = {.help = &compare_command.help},
        .backends = {{.def.backend = BAIZE_BACKEND_CPU}, {.def.backend = BAIZE_BACKEND_OPENCL}},
    };
    declare_options(&comparison);
    BaizeError error;
    BaizeStatus status = options_parse(&comparison.options, arguments, 2, &error);
    if (status == BAIZE_OK && !comparison.options.helped) {
        status = comparison.options.operands.count == 2 ? compare_files(&comparison, &error)
                                                        : compare_backends(&comparison, &error);
    }
    Distances *distances = &comparison.distances;
    status =
        status_first(status, out_file_close(&distances->csv, error_unless_failed(status, &error)));
    if (distances->plot_path && distances->frames.count > 0) {
        status = status_first(status, plot_write(distances, error_unless_failed(status, &error)));
    }
    free(distances->frames.items);
    baize_world_destroy(comparison.worlds[0]);
    baize_world_destroy(comparison.worlds[1]);
    baize_checkpoint_close(comparison.checkpoint);
    baize_scene_destroy(comparison.scene);
    options_free(&comparison.options);
    int exit_status = status_conclude(status, &error);
    return exit_status == STATUS_SUCCESS && comparison.different ? STATUS_DIFFERENT : exit_status;
}

const Command compare_command = {
    .help.name = "compare",
    .help.summary = "check that two back ends, or two saved runs, agree",
    .help.synopsis =
        "Usage: baize compare SCENE [--a BACKEND] [--b BACKEND] [OPTION]...\n"
        "       baize compare A.npy B.npy [--tolerance METRES] [--csv FILE] [--plot FILE]\n"
        "       baize compare HASHES_A HASHES_B\n"
        "\n"
        "Steps a scene on two back ends, and prints the maximum and RMS distance between\n"
        "them in each frame. At tolerance 0, two float back ends must agree in every bit\n"
        "of their state; if they do not, it names the first frame, substep, kernel and\n"
        "particle that differ. It also compares the files of 'baize run --out FILE.npy'\n"
        "or of 'baize run --hashes FILE'. The exit status is 1 if the runs differ.\n",
    .help.examples =
        "  baize compare scenes/drape.yaml --frames 30\n"
        "  baize compare scenes/drape.yaml --a cpu,threads=1 --b opencl:0,shape=gpu\n"
        "  baize compare scenes/drape.yaml --b reference --tolerance 0.01 --plot gap.svg\n"
        "  baize compare laptop.log server.log\n",
    .main = compare_main,
};
