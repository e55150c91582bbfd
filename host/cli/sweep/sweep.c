/* baize sweep: its options, and the order of its work. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "baize/output.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/output/out_file.h"
#include "cli/common/sibling.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "cli/sweep/fingerprint.h"
#include "cli/sweep/inputs.h"
#include "cli/sweep/queue.h"
#include "cli/sweep/summary.h"

typedef struct Sweep {
    Options options;
    Plan plan;
    JobSettings settings;
    BackendChoice backend;
    BaizeWorldDef backend_settings;
    uint32_t jobs;
    Ranks ranks;
    int lock; /* the folder, held open */
} Sweep;

static void declare_options(Sweep *sweep)
{
    Options *options = &sweep->options;
    JobSettings *settings = &sweep->settings;
    options_add(options, "--out", "DIR", option_text, &settings->out,
                "the folder for the runs and summary.csv; required");
    options_add(options, "--vary", "KEY.PATH=VALUES", option_list, &sweep->plan.varied,
                "a YAML list, uniform(a,b) or loguniform(a,b); may be\n"
                "repeated");
    options_add(options, "--seeds", "N", option_positive, &sweep->plan.seeds,
                "runs of each combination of the lists, with seeds that\n"
                "count up from the scene's (default: 1)");
    options_add(options, "--write", "NAME", option_list, &settings->cloth_files,
                "the cloth's file in each folder, as for 'run --out'\n"
                "(default: cloth.npy); may be repeated");
    options_add(options, "--every", "N", option_positive, &settings->every,
                "write only frames 0, N, 2N, ...");
    options_add(options, "--forces", NULL, option_switch, &settings->writes_forces,
                "also write forces.csv");
    options_add(options, "--count-crossings", NULL, option_switch, &settings->counts_crossings,
                "count crossings in every frame, for the reports");
    options_add(options, "--checkpoint-every", "N", option_positive, &settings->checkpoint_every,
                "save each run every N frames, not every ten minutes");
    options_add(options, "--jobs", "N", option_positive, &sweep->jobs,
                "runs at once in each process (default: one for each\n"
                "GPU, or else each core)");
    scene_options_add(options, &sweep->plan.scene_options);
    backend_add_choice(options, &sweep->backend);
    backend_add_settings(options, &sweep->backend_settings);
}

/* Checked up front, so that a bad name does not fail every run. */
static BaizeStatus check_cloth_file(const char *name, const BaizeScene *scene, BaizeError *error)
{
    if (!folder_contains(name)) {
        return FAIL_USAGE(error, "--write is '%s'; give a name within each run's folder", name);
    }
    BaizeWriterDef def = BAIZE_WRITER_DEF_INIT;
    def.path = name;
    BaizeWriter *writer = NULL;
    TRY(baize_writer_create(scene, &def, &writer, error));
    return baize_writer_close(writer, error);
}

static BaizeStatus prepare(Sweep *sweep, BaizeError *error)
{
    JobSettings *settings = &sweep->settings;
    TRY(scene_options_path(&sweep->options, &sweep->plan.scene_path, error));
    if (!settings->out) {
        return FAIL_USAGE(error, "sweep needs --out DIR; see 'baize sweep --help'");
    }
    if (strlen(settings->out) > PATH_MAX / 2) {
        return FAIL_USAGE(error, "--out is longer than %d bytes", PATH_MAX / 2);
    }
    sweep->plan.sets_frames = options_given(&sweep->options, "--frames");
    settings->plan = &sweep->plan;
    settings->is_double = sweep->backend.def.backend == BAIZE_BACKEND_REFERENCE;
    TRY(sibling_find("baize", "a sweep needs it for its runs", settings->program, error));
    TRY(plan_prepare(&sweep->plan, error));
    for (size_t i = 0; i < settings->cloth_files.count; ++i) {
        TRY(check_cloth_file(settings->cloth_files.items[i], sweep->plan.example, error));
    }
    settings->seen = json_object();
    return settings->seen ? fingerprint_check_scene(sweep->plan.scene_path, settings->seen, error)
                          : FAIL_MEMORY(error);
}

/* Some network file systems have no locks, and that is no reason to refuse them. */
static BaizeStatus claim_folder(Sweep *sweep, BaizeError *error)
{
    const char *out = sweep->settings.out;
    TRY(inputs_check(&sweep->plan, out, error));
    Folder first = folder_of_run(out, 0);
    TRY(file_make_folders(folder_path(&first, "").text, error));
    sweep->lock = open(out, O_RDONLY | O_CLOEXEC);
    if (flock(sweep->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return FAIL_USAGE(error, "%s: another sweep is writing there", out);
    }
    summary_remove(out);
    fprintf(stderr, "Sweep:    %s in %s, by %s\n", format_count(sweep->plan.run_count, "run").text,
            out, format_count_irregular(sweep->ranks.size, "process", "processes").text);
    return BAIZE_OK;
}

static BaizeStatus synchronize(BaizeStatus status, BaizeError *error)
{
    if (ranks_all_ok(status == BAIZE_OK) || status != BAIZE_OK) {
        return status;
    }
    return FAIL(error, BAIZE_WRITE_FAILED, "another process of the sweep failed");
}

static BaizeStatus summarize(const Sweep *sweep, BaizeError *error)
{
    const char *out = sweep->settings.out;
    uint32_t failed = 0;
    TRY(summary_write(&sweep->plan, out, &failed, error));
    ShortText runs = format_count(sweep->plan.run_count, "run");
    if (failed > 0) {
        return FAIL(error, BAIZE_WRITE_FAILED, "%u of %s failed; %s/summary.csv says why", failed,
                    runs.text, out);
    }
    fprintf(stderr, "Finished %s; see %s/summary.csv\n", runs.text, out);
    return BAIZE_OK;
}

static BaizeStatus work(Sweep *sweep, BaizeError *error)
{
    bool leads = sweep->ranks.rank == 0;
    BaizeStatus status = prepare(sweep, error);
    if (status == BAIZE_OK && leads) {
        status = claim_folder(sweep, error);
    }
    TRY(synchronize(status, error));
    BaizeWorldDef def = backend_world_def(&sweep->backend, &sweep->backend_settings);
    status = queue_work(&sweep->settings, &def, &sweep->ranks, sweep->jobs, error);
    bool is_stopped = !ranks_all_ok(!signals_caught());
    TRY(synchronize(status, error));
    if (is_stopped) {
        fputs("Stopped; the same command goes on with the runs that have not finished\n", stderr);
        return BAIZE_OK;
    }
    return leads ? summarize(sweep, error) : BAIZE_OK;
}

static int sweep_main(char *const *arguments)
{
    Sweep sweep = {.options = {.help = &sweep_command.help},
                   .plan = {.seeds = 1},
                   .settings = {.every = 1},
                   .lock = -1};
    declare_options(&sweep);
    BaizeError error;
    BaizeStatus status = options_parse(&sweep.options, arguments, 1, &error);
    if (status == BAIZE_OK && !sweep.options.helped) {
        status = ranks_init(arguments, &sweep.ranks, &error);
    }
    if (sweep.ranks.size > 0) {
        status = work(&sweep, &error);
        ranks_finalize();
    }
    if (sweep.lock >= 0) {
        close(sweep.lock);
    }
    json_decref(sweep.settings.seen);
    plan_free(&sweep.plan);
    options_free(&sweep.options);
    return status_conclude(status, &error);
}

const Command sweep_command = {
    .help.name = "sweep",
    .help.summary = "run a scene many times, with values and seeds varied",
    .help.synopsis =
        "Usage: baize sweep SCENE --out DIR [--vary KEY.PATH=VALUES]... [OPTION]...\n"
        "\n"
        "Runs every combination of the lists with each seed, in a folder of its own, and\n"
        "writes a summary. A failed run does not stop the rest. The same command again\n"
        "skips the runs that finished and resumes those that were stopped, unless their\n"
        "scene, inputs or version changed.\n"
        "Under mpirun the ranks share the runs; they must all see DIR.\n",
    .help.examples =
        "  baize sweep scenes/flag.yaml --vary 'air.wind.0=[2,5,10]' --out flags\n"
        "  baize sweep scenes/drape.yaml --vary 'drag=uniform(0,2)' --seeds 99 --out set\n"
        "  mpirun -n 4 --bind-to none baize sweep scenes/flag.yaml --seeds 999 --out set\n",
    .main = sweep_main,
};
