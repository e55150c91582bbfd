#include "recorder.h"

#include <stdlib.h>

#include "event_log.h"
#include "force_log.h"
#include "hash_log.h"
#include "phrase.h"
#include "status.h"

#define BALL_COLUMNS "frame,time,ball,x,y,z,vx,vy,vz,wx,wy,wz,state\n"

enum {
    TYPICAL_BALL_ROW_BYTES = 130
};

static BaizeStatus create_writers(Recorder *recorder, BaizeError *error)
{
    size_t count = recorder->cloth_paths.count;
    if (count == 0) {
        return BAIZE_OK;
    }
    recorder->writers = calloc(count, sizeof(BaizeWriter *));
    if (!recorder->writers) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; ++i) {
        BaizeWriterDef def = BAIZE_WRITER_DEF_INIT;
        def.path = recorder->cloth_paths.items[i];
        def.frames = recorder->frames;
        def.every = recorder->every;
        TRY(baize_writer_create(recorder->scene, &def, &recorder->writers[i], error));
    }
    return BAIZE_OK;
}

BaizeStatus recorder_prepare(Recorder *recorder, const BaizeScene *scene, uint32_t frames,
                             const char *report_path, BaizeError *error)
{
    recorder->scene = scene;
    recorder->frames = frames;
    TRY(create_writers(recorder, error));
    const char *others[] = {recorder->balls_path, recorder->forces_path, recorder->events_path,
                            recorder->hashes_path, report_path};
    return baize_outputs_check(scene, recorder->writers, recorder->cloth_paths.count, others,
                               COUNT_OF(others), error);
}

static void announce(const char *path, uint64_t frame_count, uint64_t bytes)
{
    fprintf(stderr, "Output:   %s, %s, about %s\n", path, phrase_count(frame_count, "frame").text,
            phrase_bytes(bytes).text);
}

void recorder_announce(const Recorder *recorder)
{
    uint64_t kept = (uint64_t)(recorder->frames / recorder->every) + 1;
    for (size_t i = 0; i < recorder->cloth_paths.count; ++i) {
        announce(recorder->cloth_paths.items[i], kept, baize_writer_bytes(recorder->writers[i]));
    }
    if (recorder->balls_path) {
        uint64_t rows = kept * baize_scene_ball_count(recorder->scene);
        announce(recorder->balls_path, kept, sizeof BALL_COLUMNS + rows * TYPICAL_BALL_ROW_BYTES);
    }
    if (recorder->forces_path) {
        announce(recorder->forces_path, kept, force_log_bytes(recorder->scene, kept));
    }
    if (recorder->events_path) {
        fprintf(stderr, "Output:   %s, a line for each event\n", recorder->events_path);
    }
    if (recorder->hashes_path) {
        announce(recorder->hashes_path, (uint64_t)recorder->frames + 1,
                 hash_log_bytes(recorder->frames));
    }
}

BaizeStatus recorder_begin(Recorder *recorder, BaizeWorld *world, BaizeError *error)
{
    /* One item over, because calloc may answer a request for none with NULL. */
    const BaizeWorldInfo *info = baize_world_info(world);
    recorder->balls = calloc((size_t)info->ball_count + 1, sizeof *recorder->balls);
    if (!recorder->balls) {
        return FAIL_MEMORY(error);
    }
    if (recorder->balls_path) {
        TRY(out_file_open(&recorder->balls_file, recorder->balls_path, error));
        fputs(BALL_COLUMNS, recorder->balls_file.stream);
    }
    if (recorder->forces_path) {
        TRY(force_log_begin(&recorder->forces_file, recorder->forces_path, error));
    }
    if (recorder->events_path) {
        TRY(out_file_open(&recorder->events_file, recorder->events_path, error));
    }
    if (recorder->hashes_path) {
        TRY(hash_log_begin(&recorder->hashes_file, recorder->hashes_path, recorder->scene, world,
                           error));
    }
    return recorder_add(recorder, world, error);
}

static BaizeStatus add_cloth(Recorder *recorder, BaizeWorld *world, BaizeError *error)
{
    for (size_t i = 0; i < recorder->cloth_paths.count; ++i) {
        TRY(baize_writer_write_world(recorder->writers[i], world, error));
    }
    return BAIZE_OK;
}

/* Twelve digits keep a nanometre at 100 m, where the solver is finer than a float. */
static void print_vector(FILE *stream, const double vector[3])
{
    fprintf(stream, "%.12g,%.12g,%.12g,", vector[0], vector[1], vector[2]);
}

static BaizeStatus add_balls(Recorder *recorder, BaizeWorld *world, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    TRY(baize_world_read_balls(world, recorder->balls, info->ball_count, error));
    FILE *stream = recorder->balls_file.stream;
    double time = info->frame / baize_scene_def(recorder->scene)->fps;
    for (uint32_t i = 0; i < info->ball_count; ++i) {
        const BaizeBallState *ball = &recorder->balls[i];
        fprintf(stream, "%u,%.12g,%u,", info->frame, time, i);
        print_vector(stream, ball->position);
        print_vector(stream, ball->velocity);
        print_vector(stream, ball->spin);
        fprintf(stream, "%s\n", baize_ball_motion_name(ball->motion));
        /* Row by row, or a full buffer would go out in mid-row and a kill could leave it so. */
        TRY(out_file_flush(&recorder->balls_file, error));
    }
    return out_file_flush(&recorder->balls_file, error);
}

BaizeStatus recorder_add(Recorder *recorder, BaizeWorld *world, BaizeError *error)
{
    bool kept = baize_world_info(world)->frame % recorder->every == 0;
    if (kept && recorder->writers) {
        TRY(add_cloth(recorder, world, error));
    }
    if (kept && recorder->balls_path) {
        TRY(add_balls(recorder, world, error));
    }
    if (kept && recorder->forces_path) {
        TRY(force_log_add(&recorder->forces_file, recorder->scene, world, error));
    }
    if (recorder->events_path) {
        TRY(event_log_add(&recorder->events_file, world, error));
    }
    if (recorder->hashes_path) {
        TRY(hash_log_add(&recorder->hashes_file, world, error));
    }
    return BAIZE_OK;
}

BaizeStatus recorder_close(Recorder *recorder, BaizeError *error)
{
    BaizeStatus status = out_file_close(&recorder->balls_file, error);
    status = status_first(
        status, out_file_close(&recorder->forces_file, error_unless_failed(status, error)));
    status = status_first(
        status, out_file_close(&recorder->events_file, error_unless_failed(status, error)));
    status = status_first(
        status, out_file_close(&recorder->hashes_file, error_unless_failed(status, error)));
    for (size_t i = 0; recorder->writers && i < recorder->cloth_paths.count; ++i) {
        status = status_first(
            status, baize_writer_close(recorder->writers[i], error_unless_failed(status, error)));
    }
    free(recorder->writers);

    free(recorder->balls);
    recorder->writers = NULL;

    recorder->balls = NULL;
    return status;
}
