#include "cli/sweep/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "cli/common/output/json.h"
#include "cli/common/output/out_file.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "cli/sweep/fingerprint.h"
#include "cli/sweep/output_files.h"

enum {
    OTHER_WORDS = 32, /* more than there are besides those of the cloth's files */
    CANNOT_START = 127,
};

typedef struct CommandLine {
    const char **words; /* NULL ends them */
    size_t count;
    size_t first_output; /* from here on, an option and a path for each */
    char every[16];
    char checkpoint_every[16];
} CommandLine;

static void add_pair(CommandLine *line, const char *option, const char *value)
{
    line->words[line->count++] = option;
    line->words[line->count++] = value;
}

/* The program and the back end are the first words, since they do not decide the files. */
enum {
    FIRST_FINGERPRINTED_WORD = 4
};

static BaizeStatus compose(CommandLine *line, const JobSettings *settings, const BaizeScene *scene,
                           const char *backend, BaizeError *error)
{
    const WordList *files = &settings->cloth_files;
    line->words = calloc(OTHER_WORDS + 2 * files->count, sizeof *line->words);
    if (!line->words) {
        return FAIL_MEMORY(error);
    }
    snprintf(line->every, sizeof line->every, "%u", settings->every);
    add_pair(line, settings->program, "run");
    add_pair(line, "--backend", backend);
    add_pair(line, "--every", line->every);
    add_pair(line, "--report", FOLDER_RAW_REPORT);
    line->words[line->count++] = FOLDER_SCENE;
    if (settings->counts_crossings) {
        line->words[line->count++] = "--count-crossings";
    }
    line->first_output = line->count;
    for (size_t i = 0; i < files->count; ++i) {
        add_pair(line, "--out", files->items[i]);
    }
    if (files->count == 0 && baize_scene_cloth_count(scene) > 0) {
        add_pair(line, "--out", "cloth.npy");
    }
    if (baize_scene_ball_count(scene) > 0) {
        add_pair(line, "--balls-out", "balls.csv");
        add_pair(line, "--events", FOLDER_EVENTS);
    }
    if (settings->writes_forces) {
        add_pair(line, "--forces-out", "forces.csv");
    }
    return BAIZE_OK;
}

/* These options do not affect the files, so they are added after the fingerprint is taken. */
static void add_checkpoint(CommandLine *line, const JobSettings *settings, bool resumes)
{
    add_pair(line, "--checkpoint", FOLDER_CHECKPOINT);
    if (settings->checkpoint_every > 0) {
        snprintf(line->checkpoint_every, sizeof line->checkpoint_every, "%u",
                 settings->checkpoint_every);
        add_pair(line, "--checkpoint-every", line->checkpoint_every);
    }
    if (resumes) {
        add_pair(line, "--resume", FOLDER_CHECKPOINT);
    }
}

/* See folder_can_resume. NULL when out of memory. */
static json_t *make_manifest(const Job *job, const CommandLine *line, const BaizeScene *scene)
{
    json_t *outputs = json_array();
    json_t *cloths = json_array();
    for (size_t i = line->first_output; i < line->count; i += 2) {
        outputs = to_json_appended(outputs, to_json_text(line->words[i + 1]));
    }
    for (uint32_t i = 0; i < baize_scene_cloth_count(scene); ++i) {
        cloths = to_json_appended(cloths, to_json_text(baize_scene_cloth(scene, i)->name));
    }
    return json_pack("{sssoso}", "stamp", job->fingerprint.text, "outputs", outputs, "cloths",
                     cloths);
}

static bool is_done(const Job *job)
{
    json_t *report = folder_read_report(&job->folder);
    const char *fingerprint = json_string_value(json_object_get(report, "stamp"));
    bool done = report_says_finished(report) && fingerprint &&
                strcmp(fingerprint, job->fingerprint.text) == 0 &&
                output_files_are_complete(&job->folder, json_object_get(report, "files"));
    json_decref(report);
    return done;
}

static BaizeStatus spawn(Job *job, const CommandLine *line, BaizeError *error)
{
    FolderPath folder = folder_path(&job->folder, "");
    pid_t sweep = getpid();
    job->process = fork();
    if (job->process < 0) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "cannot start a run: %s", strerror(errno));
    }
    if (job->process > 0) {
        job->state = JOB_RUNNING;
        return BAIZE_OK;
    }
    signals_release();
    /* A run that outlived a killed sweep would write over the next sweep's files. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == sweep && chdir(folder.text) == 0) {
        int log = open(FOLDER_LOG, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0) {
            execv(line->words[0], (char *const *)line->words);
        }
    }
    _exit(CANNOT_START);
}

/* The run guards its own inputs from links in its folder, but it reads a copy of the scene. */
static BaizeStatus check_links(const Job *job, const CommandLine *line, const char *scene_path,
                               BaizeError *error)
{
    for (size_t i = line->first_output; i < line->count; i += 2) {
        FolderPath path = folder_path(&job->folder, line->words[i + 1]);
        if (out_file_is_same(path.text, scene_path)) {
            return FAIL_USAGE(error, "%s: it would overwrite %s, an input; remove the link",
                              path.text, scene_path);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus launch(Job *job, const JobSettings *settings, CommandLine *line,
                          const BaizeScene *scene, const char *text, BaizeError *error)
{
    TRY(check_links(job, line, settings->plan->scene_path, error));
    json_t *manifest = make_manifest(job, line, scene);
    if (!manifest) {
        return FAIL_MEMORY(error);
    }
    job->resumes = folder_can_resume(&job->folder, manifest);
    BaizeStatus status = job->resumes ? BAIZE_OK : folder_clear(&job->folder, error);
    status = status == BAIZE_OK ? folder_begin(&job->folder, text, manifest, error) : status;
    json_decref(manifest);
    TRY(status);
    add_checkpoint(line, settings, job->resumes);
    return spawn(job, line, error);
}

/* Its scene does not load. */
static BaizeStatus fail_without_run(Job *job, const char *text, BaizeError *error)
{
    job->state = JOB_FAILED;
    TRY(folder_clear(&job->folder, error));
    TRY(folder_begin(&job->folder, text, NULL, error));
    return folder_end(&job->folder, NULL, job->failure.message, error);
}

static BaizeStatus start_scene(Job *job, const JobSettings *settings, const BaizeScene *scene,
                               const char *text, const char *backend, BaizeError *error)
{
    CommandLine line = {0};
    TRY(compose(&line, settings, scene, backend, error));
    uint64_t fingerprint =
        fingerprint_run(scene, text, line.words + FIRST_FINGERPRINTED_WORD, settings->is_double);
    BaizeStatus status = fingerprint_add_inputs(&fingerprint, scene, settings->seen, error);
    job->fingerprint = format_hash(fingerprint);
    if (status == BAIZE_OK && is_done(job)) {
        job->state = JOB_SKIPPED;
        status = folder_tidy(&job->folder, error);
    } else if (status == BAIZE_OK) {
        status = launch(job, settings, &line, scene, text, error);
    }
    free(line.words);
    return status;
}

static BaizeStatus start_config(Job *job, const JobSettings *settings, const RunConfig *config,
                                const char *backend, BaizeError *error)
{
    const char *path = settings->plan->scene_path;
    TRY(fingerprint_check_scene(path, settings->seen, error));
    const char *const *overrides = (const char *const *)config->overrides.items;
    char *text = NULL;
    BaizeScene *scene = NULL;
    BaizeStatus status = BAIZE_OK;
    if (baize_scene_resolve(path, overrides, config->overrides.count, &text, &job->failure) ==
            BAIZE_OK &&
        baize_scene_load(path, overrides, config->overrides.count, &scene, &job->failure) ==
            BAIZE_OK) {
        status = start_scene(job, settings, scene, text, backend, error);
    } else {
        status = fail_without_run(job, text, error);
    }
    baize_scene_destroy(scene);
    free(text);
    return status;
}

BaizeStatus job_start(Job *job, const JobSettings *settings, uint32_t run, const char *backend,
                      BaizeError *error)
{
    *job = (Job){.run = run, .folder = folder_of_run(settings->out, run), .start_ms = system_ms()};
    RunConfig config;
    BaizeStatus status = plan_run_config(settings->plan, run, &config, error);
    if (status == BAIZE_OK) {
        status = start_config(job, settings, &config, backend, error);
    }
    text_list_free(&config.overrides);
    return status;
}

static void explain(Job *job, int wait_status)
{
    BaizeError *failure = &job->failure;
    int code = WEXITSTATUS(wait_status);
    if (WIFSIGNALED(wait_status) || code > STATUS_SIGNAL_BASE) {
        int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : code - STATUS_SIGNAL_BASE;
        error_set(failure, BAIZE_OK, "", "ended by signal %d (%s)", number, strsignal(number));
    } else if (!folder_find_error(&job->folder, failure)) {
        error_set(failure, BAIZE_OK, "", "ended with status %d; see " FOLDER_LOG, code);
    }
}

BaizeStatus job_poll(Job *job, BaizeError *error)
{
    if (signals_caught() && !job->is_stopping) {
        job->is_stopping = true; /* A second signal would end it at once. */
        kill(job->process, signals_caught());
    }
    int wait_status = 0;
    pid_t ended = waitpid(job->process, &wait_status, WNOHANG);
    if (ended == 0) {
        return BAIZE_OK;
    }
    if (ended < 0) {
        job->state = JOB_STOPPED;
        return FAIL(error, BAIZE_WRITE_FAILED, "cannot wait for %s: %s", job->folder.name,
                    strerror(errno));
    }
    if (wait_status == 0) {
        job->state = JOB_FINISHED;
        return folder_end(&job->folder, job->fingerprint.text, NULL, error);
    }
    if (signals_caught()) {
        job->state = JOB_STOPPED;
        return BAIZE_OK;
    }
    job->state = JOB_FAILED;
    explain(job, wait_status);
    if (job->resumes && WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == STATUS_BAD_INPUT) {
        job->state = JOB_OUTDATED;
        return folder_clear(&job->folder, error);
    }
    return folder_end(&job->folder, job->fingerprint.text, job->failure.message, error);
}
