#include "cli/run/checkpointer.h"

#include <stdlib.h>

#include "base/system.h"
#include "cli/common/options/scene_options.h"
#include "cli/common/output/format.h"
#include "cli/common/status.h"
#include "cli/run/digests.h"

enum {
    DEFAULT_INTERVAL_MS = 10 * 60 * 1000
};

void checkpointer_add_options(Options *options, Checkpointer *checkpointer)
{
    options_add(options, "--checkpoint", "FILE", option_text, &checkpointer->path,
                "save the state every ten minutes, at the end, and when\n"
                "stopped by a signal");
    options_add(options, "--checkpoint-every", "N", option_positive, &checkpointer->every,
                "save it every N frames instead of every ten minutes");
    options_add(options, "--resume", "FILE", option_text, &checkpointer->resume_path,
                "go on from a checkpoint, up to --frames in all; the\n"
                "outputs are cut back to it and continued");
    options_add(options, "--overwrite", NULL, option_switch, &checkpointer->overwrites,
                "give up the checkpoint that is there, and start afresh");
}

static BaizeStatus check_options(const Checkpointer *checkpointer, BaizeError *error)
{
    if (checkpointer->every > 0 && !checkpointer->path) {
        return FAIL_USAGE(error, "--checkpoint-every needs --checkpoint FILE, to save to");
    }
    if (checkpointer->path && !out_file_can_replace(checkpointer->path)) {
        return FAIL_USAGE(error, "--checkpoint is %s, which is not a plain file",
                          checkpointer->path);
    }
    return BAIZE_OK;
}

static BaizeStatus open_resumed(Checkpointer *checkpointer, BaizeScene *scene, uint32_t frames,
                                BaizeError *error)
{
    TRY(scene_options_open_checkpoint(checkpointer->resume_path, scene, frames,
                                      &checkpointer->opened, error));
    const BaizeCheckpointInfo *info = baize_checkpoint_info(checkpointer->opened);
    checkpointer->recorder->resumes = true;
    checkpointer->recorder->first_frame = info->frame;
    /* A note from another program is not an error: the statistics then start from zero. */
    checkpointer->note = json_loads(info->note, 0, NULL);
    json_int_t every = json_integer_value(json_object_get(checkpointer->note, "every"));
    if (every > 0 && every != checkpointer->recorder->every &&
        recorder_skips(checkpointer->recorder)) {
        return FAIL_USAGE(error,
                          "%s is of a run with --every %lld; give the same to continue its files",
                          checkpointer->resume_path, every);
    }
    return BAIZE_OK;
}

static bool saves_where_it_resumes(const Checkpointer *checkpointer)
{
    return checkpointer->path && checkpointer->resume_path &&
           out_file_is_same(checkpointer->path, checkpointer->resume_path);
}

/* A batch job that is restarted must not overwrite the checkpoint of its earlier attempt. */
static BaizeStatus check_nothing_is_lost(const Checkpointer *checkpointer, const BaizeScene *scene,
                                         BaizeError *error)
{
    const char *path = checkpointer->path;
    if (!path || checkpointer->overwrites || saves_where_it_resumes(checkpointer) ||
        !out_file_has_data(path)) {
        return BAIZE_OK;
    }
    BaizeCheckpoint *earlier = NULL;
    if (baize_checkpoint_open(path, &earlier, NULL) != BAIZE_OK) {
        return FAIL_USAGE(error,
                          "%s is there already, and is not a checkpoint that --resume can open; "
                          "give another path, or add --overwrite to replace it",
                          path);
    }
    uint32_t frame = baize_checkpoint_info(earlier)->frame;
    bool is_outdated = checkpointer->resume_path && frame <= checkpointer->recorder->first_frame &&
                       baize_checkpoint_check(earlier, scene, NULL) == BAIZE_OK;
    baize_checkpoint_close(earlier);
    if (is_outdated) {
        return BAIZE_OK;
    }
    return FAIL_USAGE(error,
                      "%s holds frame %u of an earlier run; give --resume %s to go on from it, or "
                      "--overwrite to start %s",
                      path, frame, path,
                      checkpointer->resume_path ? "from the other checkpoint" : "afresh");
}

/* NULL if the checkpoint is of a program that keeps none. */
static json_t *resumed_digests(const Checkpointer *checkpointer)
{
    return json_object_get(checkpointer->note, "digests");
}

BaizeStatus checkpointer_prepare(Checkpointer *checkpointer, BaizeScene *scene, uint32_t frames,
                                 const char *report_path, BaizeError *error)
{
    TRY(check_options(checkpointer, error));
    checkpointer->saved_ms = system_ms();
    TRY(checkpointer->resume_path ? open_resumed(checkpointer, scene, frames, error) : BAIZE_OK);
    const OtherFiles others = {
        .input = saves_where_it_resumes(checkpointer) ? NULL : checkpointer->resume_path,
        .report = report_path,
        .checkpoint = checkpointer->path};
    TRY(recorder_prepare(checkpointer->recorder, scene, frames, &others, error));
    TRY(check_nothing_is_lost(checkpointer, scene, error));
    return resumed_digests(checkpointer)
               ? digests_check(resumed_digests(checkpointer), checkpointer->recorder, error)
               : BAIZE_OK;
}

BaizeStatus checkpointer_resume(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error)
{
    if (!checkpointer->opened) {
        return BAIZE_OK;
    }
    TRY(baize_world_resume(world, checkpointer->opened, error));
    baize_checkpoint_close(checkpointer->opened);
    checkpointer->opened = NULL;
    TRY(resumed_digests(checkpointer)
            ? BAIZE_OK
            : recorder_check_earlier(checkpointer->recorder, world, error));

    RunStats *stats = checkpointer->stats;
    const json_t *note = checkpointer->note;
    stats->frames = baize_world_info(world)->frame;
    stats->counted_frames = (uint32_t)json_integer_value(json_object_get(note, "counted_frames"));
    stats->substeps = (uint64_t)json_integer_value(json_object_get(note, "substeps"));
    stats->stretch_frames = (uint32_t)json_integer_value(json_object_get(note, "stretch_frames"));
    stats->stretch_mean_sum = json_number_value(json_object_get(note, "stretch_mean_sum"));
    stats->stretch_max = json_number_value(json_object_get(note, "stretch_max"));
    crossing_stats_resume(checkpointer->crossings, note);
    return BAIZE_OK;
}

void checkpointer_announce(const Checkpointer *checkpointer)
{
    if (checkpointer->resume_path) {
        fprintf(stderr, "Resuming: %s, from frame %u\n", checkpointer->resume_path,
                checkpointer->stats->frames);
    }
    if (checkpointer->path) {
        fprintf(stderr, "Saving:   %s, every %s and at the end\n", checkpointer->path,
                checkpointer->every > 0 ? format_count(checkpointer->every, "frame").text
                                        : "ten minutes");
    }
}

BaizeStatus checkpointer_begin(const Checkpointer *checkpointer, BaizeError *error)
{
    bool gives_up =
        checkpointer->path && checkpointer->overwrites && !saves_where_it_resumes(checkpointer);
    return gives_up ? out_file_remove(checkpointer->path, error) : BAIZE_OK;
}

/* It has no timings, so that equal runs save equal files. NULL when out of memory. */
static char *write_note(const Checkpointer *checkpointer, json_t *digests)
{
    const RunStats *stats = checkpointer->stats;
    json_t *note =
        json_pack("{sIsIsIsIsfsfsO}", "every",
                  recorder_skips(checkpointer->recorder)
                      ? checkpointer->recorder->every
                      : json_integer_value(json_object_get(checkpointer->note, "every")),
                  "counted_frames", (json_int_t)stats->counted_frames, "substeps",
                  (json_int_t)stats->substeps, "stretch_frames", (json_int_t)stats->stretch_frames,
                  "stretch_mean_sum", stats->stretch_mean_sum, "stretch_max", stats->stretch_max,
                  "digests", digests);
    char *text = note && crossing_stats_save(checkpointer->crossings, note)
                     ? json_dumps(note, JSON_COMPACT)
                     : NULL;
    json_decref(note);
    return text;
}

static BaizeStatus write_checkpoint(const Checkpointer *checkpointer, BaizeWorld *world,
                                    BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    /* If no frame was made, outputs that this run was not given are still valid, so keep their
     * digests. */
    bool made_no_frame = json_is_array(resumed_digests(checkpointer)) &&
                         frame == checkpointer->recorder->first_frame;
    json_t *digests = made_no_frame ? json_copy(resumed_digests(checkpointer)) : json_array();
    BaizeStatus status =
        digests ? digests_add(digests, checkpointer->recorder, frame, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        char *note = write_note(checkpointer, digests);
        status =
            note ? baize_world_save(world, checkpointer->path, note, error) : FAIL_MEMORY(error);
        free(note);
    }
    json_decref(digests);
    return status;
}

BaizeStatus checkpointer_save(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    if (!checkpointer->path || (checkpointer->has_saved && checkpointer->saved_frame == frame)) {
        return BAIZE_OK;
    }
    /* First, so that no power cut leaves a checkpoint that is ahead of its outputs. */
    TRY(recorder_sync(checkpointer->recorder, error));
    TRY(write_checkpoint(checkpointer, world, error));
    checkpointer->has_saved = true;
    checkpointer->saved_frame = frame;
    checkpointer->saved_ms = system_ms();
    return BAIZE_OK;
}

BaizeStatus checkpointer_add(Checkpointer *checkpointer, BaizeWorld *world, BaizeError *error)
{
    bool is_due = checkpointer->every > 0
                      ? baize_world_info(world)->frame % checkpointer->every == 0
                      : system_ms() - checkpointer->saved_ms >= DEFAULT_INTERVAL_MS;
    return is_due ? checkpointer_save(checkpointer, world, error) : BAIZE_OK;
}

void checkpointer_close(Checkpointer *checkpointer)
{
    baize_checkpoint_close(checkpointer->opened);
    json_decref(checkpointer->note);
}
