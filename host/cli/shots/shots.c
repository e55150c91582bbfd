/* baize shots: plays noisy copies of a scene's shots, and tells where the balls end. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "baize/output.h"
#include "base/file.h"
#include "base/system.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/options/scene_options.h"
#include "cli/common/output/format.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "cli/shots/heatmap.h"
#include "cli/shots/report.h"
#include "cli/shots/text.h"

enum {
    DEFAULT_COUNT = 1000,
    SECONDS_TO_STOP = 60,
};

typedef struct Shots {
    Options options;
    SceneOptions scene_options;
    BackendChoice backend;
    BaizeWorldDef backend_settings;
    BaizeBackendChoice chosen;
    DeviceNumber device_number;
    const char *picture_path;
    const char *balls_path;
    BaizeScene *scene; /* copy 0 */
    BaizeWorld *world; /* of that alone, to describe the back end and find the warnings */
    bool noisy;
    Copies copies;
    Outcomes *outcomes;
    OutFile picture_file;
    OutFile balls_file;
    ShotsReport report;
} Shots;

static void declare_options(Shots *shots)
{
    Options *options = &shots->options;
    options_add(options, "--count", "N", option_positive, &shots->copies.count,
                "copies to play (default: 1000)");
    options_add(options, "--out", "FILE.svg", option_text, &shots->picture_path,
                "draw where the cue ball ends (default: as text)");
    options_add(options, "--balls-out", "FILE.csv", option_text, &shots->balls_path,
                "write each copy's seed, and where its balls end");
    options_add(options, "--report", "FILE.json", option_text, &shots->report.path,
                "write the chances, the speed and the warnings");
    options_add(options, "--batch", "N", option_positive, &shots->copies.batch,
                "copies to play at once, which changes no result\n"
                "(default: to suit the back end)");
    options_add(options, "--frames", "N", option_positive, &shots->copies.frames,
                "the most frames that a copy gets (default: until 60 s\n"
                "after the last timed shot)");
    scene_options_add_set(options, &shots->scene_options);
    backend_add_choice(options, &shots->backend);
    backend_add_settings(options, &shots->backend_settings);
}

static PRINTF_LIKE(2, 3) void warn(ShotsReport *report, const char *format, ...)
{
    if (report->warning_count == COUNT_OF(report->warnings)) {
        abort(); /* A bug: the array has one slot for each warning. */
    }
    char *text = report->warnings[report->warning_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof report->warnings[0], format, arguments);
    va_end(arguments);
    status_warn("%s", text);
}

static uint32_t default_frames(const BaizeScene *scene)
{
    double last = 0;
    for (uint32_t i = 0; i < baize_scene_shot_count(scene); ++i) {
        last = fmax(last, baize_scene_shot(scene, i)->at);
    }
    return (uint32_t)fmin(ceil((last + SECONDS_TO_STOP) * baize_scene_def(scene)->fps), INT32_MAX);
}

static BaizeStatus check_input(const Shots *shots, BaizeError *error)
{
    const char *path = shots->copies.path;
    if (!out_file_can_replace(path)) {
        return FAIL_USAGE(error, "%s is read again for each copy, so it must be a plain file",
                          path);
    }
    if (!baize_scene_table(shots->scene)) {
        return FAIL_USAGE(error, "%s has no table; add one, as in 'table: 9ft'", path);
    }
    if (baize_scene_shot_count(shots->scene) == 0) {
        return FAIL_USAGE(
            error, "%s has no shot; add one, as in 'shots: [{speed: 3, noise: {aim: 0.125}}]'",
            path);
    }
    if (shots->picture_path && !path_has_extension(shots->picture_path, ".svg")) {
        return FAIL_USAGE(error, "--out is '%s'; the picture is SVG, so end its name with .svg",
                          shots->picture_path);
    }
    const char *paths[] = {shots->picture_path, shots->balls_path, shots->report.path};
    return baize_outputs_check(shots->scene, NULL, 0, paths, COUNT_OF(paths), error);
}

/* One copy is too small for a GPU, so the choice is made for a batch as large as a GPU's. */
static BaizeStatus choose_backend(Shots *shots, BaizeError *error)
{
    Copies *copies = &shots->copies;
    BaizeWorldDef *def = &shots->backend.def;
    copies->backend = backend_world_def(&shots->backend, &shots->backend_settings);
    shots->chosen = (BaizeBackendChoice)BAIZE_BACKEND_CHOICE_INIT;
    TRY(baize_backend_choose(shots->scene, copies_batch(copies, shots->scene, 0), &copies->backend,
                             1, &shots->chosen, error));
    backend_fix(def, shots->chosen.backend, shots->chosen.devices[0], &shots->device_number);
    copies->backend = backend_world_def(&shots->backend, &shots->backend_settings);
    return BAIZE_OK;
}

/* Everything that can be refused is refused here, where no file has been touched yet. */
static BaizeStatus set_up(Shots *shots, BaizeError *error)
{
    Copies *copies = &shots->copies;
    TRY(scene_options_path(&shots->options, &copies->path, error));
    TRY(scene_options_load(&shots->options, &shots->scene_options, &shots->scene, error));
    TRY(check_input(shots, error));
    copies->overrides = shots->scene_options.overrides;
    TRY(copies_differ(copies, shots->scene, &shots->noisy, error));
    TRY(outcomes_create(shots->scene, &shots->outcomes, error));
    TRY(choose_backend(shots, error));
    TRY(backend_create_world(&shots->backend, &shots->backend_settings, shots->scene, &shots->world,
                             error));

    copies->frames = copies->frames ? copies->frames : default_frames(shots->scene);
    copies->batch = copies_batch(copies, shots->scene, baize_world_info(shots->world)->threads);
    shots->report.world = shots->world;
    shots->report.backend_reason = shots->chosen.reason;
    shots->report.copies = copies;
    shots->report.outcomes = shots->outcomes;
    return BAIZE_OK;
}

static ShortText format_copies(uint32_t count)
{
    return format_count_irregular(count, "copy", "copies");
}

static void announce(Shots *shots)
{
    const Copies *copies = &shots->copies;
    BaizeBackend backend = copies->backend.backend;
    fprintf(stderr, "Scene:    %s, %s; %s, %u at a time\n",
            format_count(shots->outcomes->ball_count, "ball").text,
            format_count(baize_scene_shot_count(shots->scene), "shot").text,
            format_copies(copies->count).text, copies->batch);
    fprintf(stderr, "Back end: %s\n", backend_label(shots->world).text);
    backend_print_reason(stderr, shots->chosen.reason);
    backend_warn_unused(&shots->options, backend, backend);
    for (uint32_t i = 0; baize_world_warning(shots->world, i); ++i) {
        status_warn("%s", baize_world_warning(shots->world, i));
    }
    if (!shots->noisy && copies->count > 1) {
        warn(&shots->report, "nothing in the scene is noisy, so every copy ends alike; give a shot "
                             "or the rack some 'noise'");
    }
}

static BaizeStatus play(Shots *shots, BaizeError *error)
{
    if (shots->report.path && out_file_can_replace(shots->report.path)) {
        TRY(shots_report_write(&shots->report, "unfinished", NULL, error));
    }
    if (shots->picture_path) {
        TRY(out_file_open(&shots->picture_file, shots->picture_path, error));
    }
    if (shots->balls_path) {
        TRY(out_file_open(&shots->balls_file, shots->balls_path, error));
    }
    Progress progress = progress_start(shots->copies.count);
    progress.unit = "copy";
    BaizeStatus status =
        copies_play(&shots->copies, shots->outcomes, &shots->balls_file, &progress, error);
    progress_clear(&progress);
    shots->report.seconds = (system_ms() - progress.start_ms) / 1000;
    if (shots->outcomes->unfinished > 0) {
        warn(&shots->report,
             "%s had not stopped after %s, and counted as they then stood; --frames allows more",
             format_copies(shots->outcomes->unfinished).text,
             format_count(shots->copies.frames, "frame").text);
    }
    return status;
}

/* The files are closed first so that the report can tell of a failure to close them. */
static BaizeStatus finish_files(Shots *shots, BaizeStatus status, BaizeError *error)
{
    if (shots->picture_file.stream) {
        heatmap_draw(shots->picture_file.stream, shots->outcomes);
    }
    status = status_first(status,
                          out_file_close(&shots->picture_file, error_unless_failed(status, error)));
    status = status_first(status,
                          out_file_close(&shots->balls_file, error_unless_failed(status, error)));
    if (!shots->report.path) {
        return status;
    }
    const char *failure = status == BAIZE_OK ? NULL : error->message;
    return status_first(status, shots_report_write(&shots->report, status_outcome(failure), failure,
                                                   error_unless_failed(status, error)));
}

static void summarize(const Shots *shots)
{
    const Outcomes *outcomes = shots->outcomes;
    if (outcomes->copies > 0) {
        outcomes_print_chances(outcomes);
        if (!shots->picture_path) {
            outcomes_print_map(outcomes);
        }
        double rate = outcomes->copies / shots->report.seconds;
        printf("\nPlayed %s in %.2f s: %.*f a second.\n", format_copies(outcomes->copies).text,
               shots->report.seconds, rate < 10 ? 2 : 0, rate);
    }
    if (signals_caught()) {
        fflush(stdout);
        fprintf(stderr, "Stopped by %s after copy %u of %u; the results are of those alone\n",
                signals_caught_name(), outcomes->copies, shots->copies.count);
    }
}

static BaizeStatus simulate(Shots *shots, BaizeError *error)
{
    TRY(set_up(shots, error));
    announce(shots);
    signals_catch();
    TRY(finish_files(shots, play(shots, error), error));
    summarize(shots);
    return BAIZE_OK;
}

static int shots_main(char *const *arguments)
{
    Shots shots = {.options = {.help = &shots_command.help}, .copies = {.count = DEFAULT_COUNT}};
    declare_options(&shots);
    BaizeError error;
    BaizeStatus status = options_parse(&shots.options, arguments, 1, &error);
    if (status == BAIZE_OK && !shots.options.helped) {
        status = simulate(&shots, &error);
    }
    free(shots.outcomes);
    baize_world_destroy(shots.world);
    baize_scene_destroy(shots.scene);
    options_free(&shots.options);
    return status_conclude(status, &error);
}

const Command shots_command = {
    .help.name = "shots",
    .help.summary = "play noisy copies of a pool shot, and give its chances",
    .help.synopsis =
        "Usage: baize shots SCENE [OPTION]...\n"
        "\n"
        "Plays copies of a scene with a table and shots, each until its balls have\n"
        "stopped. Copy k has the scene's seed plus k, which draws the noise of its shots\n"
        "and rack. Prints each ball's chance of each pocket, the chance of a scratch, and\n"
        "a map of where the cue ball ends. Ctrl-C gives the results so far.\n",
    .help.examples = "  baize shots scenes/break.yaml --count 10000 --out cue-ball.svg\n"
                     "  baize shots scenes/break.yaml --set shots.0.speed=6 --report soft.json\n"
                     "  baize shots scenes/break.yaml --balls-out ends.csv\n",
    .main = shots_main,
};
