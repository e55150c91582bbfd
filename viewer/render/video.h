/* An .mp4 or a .gif, which ffmpeg encodes from pictures sent down a pipe. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "gl/target.h"

typedef enum FilmFormat {
    FILM_MP4,
    FILM_GIF
} FilmFormat;

/* Zeroed, it is closed. */
typedef struct Film {
    const char *path;
    pid_t encoder;
    FILE *pipe;
} Film;

/* Fails if there is no ffmpeg. The file is not touched until there is a picture for it. */
BaizeStatus film_open(Film *film, const char *path, FilmFormat format, Size size, double fps,
                      BaizeError *error);
/* Adds the target's finished picture. */
BaizeStatus film_add(Film *film, const Target *target, BaizeError *error);
/* Waits for the file to be finished. A closed film is fine. */
BaizeStatus film_close(Film *film, BaizeError *error);
