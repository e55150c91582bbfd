#include "render/video.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

/* Browsers show a GIF's frame for a tenth of a second if it asks for less than a fiftieth. */
#define FASTEST_GIF 50.0

/* Returns an errno value. */
static int spawn_encoder(Video *video, char *const *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    /* In a group of its own, Ctrl-C does not reach it, so it finishes the frames that it has. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int code = posix_spawnp(&video->encoder, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    video->pipe = code == 0 ? fdopen(ends[1], "w") : NULL;
    if (!video->pipe) {
        close(ends[1]);
        return code != 0 ? code : ENOMEM;
    }
    return code;
}

BaizeStatus video_open(Video *video, const char *path, VideoFormat format, Size size, double fps,
                       BaizeError *error)
{
    char shape[32];
    char rate[32];
    char filters[160];
    char file[PATH_MAX + 8]; /* The prefix keeps any name from being read as an option or a URL. */
    snprintf(shape, sizeof shape, "%dx%d", size.width, size.height);
    snprintf(rate, sizeof rate, "%.9g", fps);
    snprintf(file, sizeof file, "file:%s", path);
    if (format == VIDEO_GIF) {
        snprintf(filters, sizeof filters,
                 "vflip,fps=%.9g,split[a][b];[a]palettegen[p];[b][p]paletteuse",
                 fmin(fps, FASTEST_GIF));
    } else {
        /* What every player takes: 4:2:0, which needs even sides. */
        snprintf(filters, sizeof filters,
                 "vflip,crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709,"
                 "format=yuv420p");
    }
    char *const words[] = {"ffmpeg",
                           "-loglevel",
                           "error",
                           "-y",
                           "-f",
                           "rawvideo",
                           "-pixel_format",
                           "rgb24",
                           "-video_size",
                           shape,
                           "-framerate",
                           rate,
                           "-i",
                           "pipe:0",
                           "-filter_complex",
                           filters,
                           "-colorspace",
                           format == VIDEO_GIF ? "rgb" : "bt709",
                           file,
                           NULL};
    video->path = path;
    signal(SIGPIPE, SIG_IGN); /* If ffmpeg gives up, a write fails instead. */
    int code = spawn_encoder(video, words);
    if (code != 0) {
        return FAIL(error, BAIZE_WRITE_FAILED,
                    "%s: cannot run ffmpeg (%s); install it, or write pictures with --out "
                    "frames/%%04d.png",
                    path, strerror(code));
    }
    return file_make_folders(path, error);
}

static BaizeStatus fail_to_encode(const Video *video, BaizeError *error)
{
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: ffmpeg failed to write it", video->path);
}

BaizeStatus video_add(Video *video, const Target *target, BaizeError *error)
{
    unsigned char *pixels = NULL;
    BaizeStatus status = target_read(target, &pixels, error);
    size_t bytes = 3 * (size_t)target->size.width * (size_t)target->size.height;
    if (status == BAIZE_OK && fwrite(pixels, 1, bytes, video->pipe) != bytes) {
        status = fail_to_encode(video, error);
    }
    free(pixels);
    return status;
}

BaizeStatus video_close(Video *video, BaizeError *error)
{
    if (!video->pipe) {
        return BAIZE_OK;
    }
    bool is_sent = fclose(video->pipe) == 0;
    video->pipe = NULL;
    int ending = 0;
    pid_t waited = 0;
    do {
        waited = waitpid(video->encoder, &ending, 0);
    } while (waited < 0 && errno == EINTR);
    return is_sent && waited > 0 && WIFEXITED(ending) && WEXITSTATUS(ending) == 0
               ? BAIZE_OK
               : fail_to_encode(video, error);
}
