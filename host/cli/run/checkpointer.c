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

void saver_add_options(Options *options, Saver *saver)
{
    options_add(options, "--checkpoint", "FILE", option_text, &saver->path,
                "save the state every ten minutes, at the end, and when\n"
                "stopped by a signal");
    options_add(options, "--checkpoint-every", "N", option_positive, &saver->every,
                "save it every N frames instead of every ten minutes");
    options_add(options, "--resume", "FILE", option_text, &saver->resume_path,
                "go on from a checkpoint, up to --frames in all; the\n"
                "outputs are cut back to it and continued");
    options_add(options, "--overwrite", NULL, option_switch, &saver->overwrites,
                "give up the checkpoint that is there, and start afresh");
}

static BaizeStatus check_options(const Saver *saver, BaizeError *error)
{
    if (saver->every > 0 && !saver->path) {
        return FAIL_USAGE(error, "--checkpoint-every needs --checkpoint FILE, to save to");
    }
    if (saver->path && !out_file_can_replace(saver->path)) {
        return FAIL_USAGE(error, "--checkpoint is %s, which is not a plain file", saver->path);
    }
    return BAIZE_OK;
}

static BaizeStatus open_resumed(Saver *saver, BaizeScene *scene, uint32_t frames, BaizeError *error)
{
    TRY(scene_options_open_checkpoint(saver->resume_path, scene, frames, &saver->opened, error));
    const BaizeCheckpointInfo *info = baize_checkpoint_info(saver->opened);
    saver->recorder->resumes = true;
    saver->recorder->first_frame = info->frame;
    /* Another program's note is no fault: the sums then start here. */
    saver->note = json_loads(info->note, 0, NULL);
    json_int_t every = json_integer_value(json_object_get(saver->note, "every"));
    if (every > 0 && every != saver->recorder->every && recorder_skips(saver->recorder)) {
        return FAIL_USAGE(error,
                          "%s is of a run with --every %lld; give the same to continue its files",
                          saver->resume_path, every);
    }
    return BAIZE_OK;
}

static bool saves_where_it_resumes(const Saver *saver)
{
    return saver->path && saver->resume_path && out_file_is_same(saver->path, saver->resume_path);
}

/* A job that is queued again must not lose the work that its checkpoint is there to save. */
static BaizeStatus check_nothing_is_lost(const Saver *saver, const BaizeScene *scene,
                                         BaizeError *error)
{
    const char *path = saver->path;
    if (!path || saver->overwrites || saves_where_it_resumes(saver) || !out_file_has_data(path)) {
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
    bool is_outdated = saver->resume_path && frame <= saver->recorder->first_frame &&
                       baize_checkpoint_check(earlier, scene, NULL) == BAIZE_OK;
    baize_checkpoint_close(earlier);
    if (is_outdated) {
        return BAIZE_OK;
    }
    return FAIL_USAGE(error,
                      "%s holds frame %u of an earlier run; give --resume %s to go on from it, or "
                      "--overwrite to start %s",
                      path, frame, path,
                      saver->resume_path ? "from the other checkpoint" : "afresh");
}

/* NULL if the checkpoint is of a program that keeps none. */
static json_t *resumed_digests(const Saver *saver)
{
    return json_object_get(saver->note, "digests");
}

BaizeStatus saver_prepare(Saver *saver, BaizeScene *scene, uint32_t frames, const char *report_path,
                          BaizeError *error)
{
    TRY(check_options(saver, error));
    saver->saved_ms = system_ms();
    TRY(saver->resume_path ? open_resumed(saver, scene, frames, error) : BAIZE_OK);
    const OtherFiles others = {.input = saves_where_it_resumes(saver) ? NULL : saver->resume_path,
                               .report = report_path,
                               .checkpoint = saver->path};
    TRY(recorder_prepare(saver->recorder, scene, frames, &others, error));
    TRY(check_nothing_is_lost(saver, scene, error));
    return resumed_digests(saver) ? digests_check(resumed_digests(saver), saver->recorder, error)
                                  : BAIZE_OK;
}

BaizeStatus saver_resume(Saver *saver, BaizeWorld *world, BaizeError *error)
{
    if (!saver->opened) {
        return BAIZE_OK;
    }
    TRY(baize_world_resume(world, saver->opened, error));
    baize_checkpoint_close(saver->opened);
    saver->opened = NULL;
    TRY(resumed_digests(saver) ? BAIZE_OK : recorder_check_earlier(saver->recorder, world, error));

    Tally *tally = saver->tally;
    const json_t *note = saver->note;
    tally->frames = baize_world_info(world)->frame;
    tally->counted_frames = (uint32_t)json_integer_value(json_object_get(note, "counted_frames"));
    tally->substeps = (uint64_t)json_integer_value(json_object_get(note, "substeps"));
    tally->stretch_frames = (uint32_t)json_integer_value(json_object_get(note, "stretch_frames"));
    tally->stretch_mean_sum = json_number_value(json_object_get(note, "stretch_mean_sum"));
    tally->stretch_max = json_number_value(json_object_get(note, "stretch_max"));
    crossing_tally_resume(saver->crossings, note);
    return BAIZE_OK;
}

void saver_announce(const Saver *saver)
{
    if (saver->resume_path) {
        fprintf(stderr, "Resuming: %s, from frame %u\n", saver->resume_path, saver->tally->frames);
    }
    if (saver->path) {
        fprintf(stderr, "Saving:   %s, every %s and at the end\n", saver->path,
                saver->every > 0 ? phrase_count(saver->every, "frame").text : "ten minutes");
    }
}

BaizeStatus saver_begin(const Saver *saver, BaizeError *error)
{
    bool gives_up = saver->path && saver->overwrites && !saves_where_it_resumes(saver);
    return gives_up ? out_file_remove(saver->path, error) : BAIZE_OK;
}

/* It has no timings, so that equal runs save equal files. NULL when out of memory. */
static char *write_note(const Saver *saver, json_t *digests)
{
    const Tally *tally = saver->tally;
    json_t *note = json_pack(
        "{sIsIsIsIsfsfsO}", "every",
        recorder_skips(saver->recorder) ? saver->recorder->every
                                        : json_integer_value(json_object_get(saver->note, "every")),
        "counted_frames", (json_int_t)tally->counted_frames, "substeps",
        (json_int_t)tally->substeps, "stretch_frames", (json_int_t)tally->stretch_frames,
        "stretch_mean_sum", tally->stretch_mean_sum, "stretch_max", tally->stretch_max, "digests",
        digests);
    char *text =
        note && crossing_tally_save(saver->crossings, note) ? json_dumps(note, JSON_COMPACT) : NULL;
    json_decref(note);
    return text;
}

static BaizeStatus write_checkpoint(const Saver *saver, BaizeWorld *world, BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    /* A run that made no frame has not outdated the outputs that it was not given. */
    bool has_stood = json_is_array(resumed_digests(saver)) && frame == saver->recorder->first_frame;
    json_t *digests = has_stood ? json_copy(resumed_digests(saver)) : json_array();
    BaizeStatus status =
        digests ? digests_add(digests, saver->recorder, frame, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        char *note = write_note(saver, digests);
        status = note ? baize_world_save(world, saver->path, note, error) : FAIL_MEMORY(error);
        free(note);
    }
    json_decref(digests);
    return status;
}

BaizeStatus saver_save(Saver *saver, BaizeWorld *world, BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    if (!saver->path || (saver->has_saved && saver->saved_frame == frame)) {
        return BAIZE_OK;
    }
    /* First, so that no power cut leaves a checkpoint that is ahead of its outputs. */
    TRY(recorder_sync(saver->recorder, error));
    TRY(write_checkpoint(saver, world, error));
    saver->has_saved = true;
    saver->saved_frame = frame;
    saver->saved_ms = system_ms();
    return BAIZE_OK;
}

BaizeStatus saver_add(Saver *saver, BaizeWorld *world, BaizeError *error)
{
    bool is_due = saver->every > 0 ? baize_world_info(world)->frame % saver->every == 0
                                   : system_ms() - saver->saved_ms >= DEFAULT_INTERVAL_MS;
    return is_due ? saver_save(saver, world, error) : BAIZE_OK;
}

void saver_close(Saver *saver)
{
    baize_checkpoint_close(saver->opened);
    json_decref(saver->note);
}
