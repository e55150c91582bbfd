#include "cli/run/ball_log.h"

#include <stdlib.h>

#include "base/error.h"

#define BALL_COLUMNS "frame,time,ball,x,y,z,vx,vy,vz,wx,wy,wz,state\n"

enum {
    TYPICAL_ROW_BYTES = 130
};

const FrameLogFormat ball_log_format = {
    .kind = "a log of balls", .start = BALL_COLUMNS, .marker = ""};

uint64_t ball_log_bytes(const BaizeScene *scene, uint64_t frame_count)
{
    return sizeof BALL_COLUMNS + frame_count * baize_scene_ball_count(scene) * TYPICAL_ROW_BYTES;
}

/* Twelve digits keep a nanometre at 100 m, where the solver is finer than a float. */
static void print_vector(FILE *stream, const double vector[3])
{
    fprintf(stream, "%.12g,%.12g,%.12g,", vector[0], vector[1], vector[2]);
}

BaizeStatus ball_log_add(OutFile *file, const BaizeScene *scene, BaizeWorld *world,
                         BaizeError *error)
{
    /* One item over, because calloc may answer a request for none with NULL. */
    const BaizeWorldInfo *info = baize_world_info(world);
    BaizeBallState *balls = calloc((size_t)info->ball_count + 1, sizeof *balls);
    if (!balls) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = baize_world_read_balls(world, balls, info->ball_count, error);
    double time = info->frame / baize_scene_def(scene)->fps;
    for (uint32_t i = 0; i < info->ball_count && status == BAIZE_OK; ++i) {
        fprintf(file->stream, "%u,%.12g,%u,", info->frame, time, i);
        print_vector(file->stream, balls[i].position);
        print_vector(file->stream, balls[i].velocity);
        print_vector(file->stream, balls[i].spin);
        fprintf(file->stream, "%s\n", baize_ball_motion_name(balls[i].motion));
        /* Row by row, or a full buffer would go out in mid-row and a kill could leave it so. */
        status = out_file_flush(file, error);
    }
    free(balls);
    return status;
}
