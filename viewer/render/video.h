/* An .mp4 or a .gif, which ffmpeg encodes from pictures sent down a pipe. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "gl/target.h"

typedef enum VideoFormat {
    VIDEO_MP4,
    VIDEO_GIF
} VideoFormat;

/* Zeroed, it is closed. */
typedef struct Video {
    const char *path;
    pid_t encoder;
    FILE *pipe;
} Video;

/* Fails if there is no ffmpeg. The file is not touched until there is a picture for it. */
BaizeStatus video_open(Video *video, const char *path, VideoFormat format, Size size, double fps,
                       BaizeError *error);
/* Adds the target's finished picture. */
BaizeStatus video_add(Video *video, const Target *target, BaizeError *error);
/* Waits for the file to be finished. A closed video is fine. */
BaizeStatus video_close(Video *video, BaizeError *error);
