/* baize view and baize render. They are another program, so that this one needs no OpenGL. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "status.h"

#define VIEWER "baize-view"

/* Beside this program's own file, whatever link or PATH it was found by. */
static BaizeStatus find_viewer(char *path, BaizeError *error)
{
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof VIEWER);
    if (length <= 0) {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "cannot tell where baize is installed (%s); run " VIEWER " itself",
                    strerror(errno));
    }
    path[length] = '\0';
    memcpy(strrchr(path, '/') + 1, VIEWER, sizeof VIEWER);
    if (access(path, F_OK) != 0) {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "this baize was built without its viewer: there is no %s. In a checkout, "
                    "'./run view SCENE' adds it. Or install GLFW, glad 2, EGL, cglm, stb, libpng "
                    "and DejaVu Sans (Debian: libglfw3-dev python3-glad libegl-dev libcglm-dev "
                    "libstb-dev libpng-dev fonts-dejavu-core), and build with -DBAIZE_VIEWER=ON",
                    path);
    }
    return BAIZE_OK;
}

/* Returns only if it fails. */
static BaizeStatus become_viewer(char *command, char *const *arguments, BaizeError *error)
{
    char path[PATH_MAX];
    TRY(find_viewer(path, error));
    size_t count = 0;
    while (arguments[count]) {
        ++count;
    }
    char **words = calloc(count + 3, sizeof *words);
    if (!words) {
        return FAIL_MEMORY(error);
    }
    words[0] = path;
    words[1] = command;
    memcpy(words + 2, arguments, count * sizeof *words);
    execv(path, words);
    BaizeStatus status = FAIL(error, BAIZE_NO_DEVICE, "cannot run %s: %s", path, strerror(errno));
    free(words);
    return status;
}

static int view_main(char *const *arguments)
{
    BaizeError error;
    return status_conclude(become_viewer("view", arguments, &error), &error);
}

static int render_main(char *const *arguments)
{
    BaizeError error;
    return status_conclude(become_viewer("render", arguments, &error), &error);
}

const Command view_command = {
    .help.name = "view",
    .help.summary = "watch and inspect a scene in a window",
    .main = view_main,
};

const Command render_command = {
    .help.name = "render",
    .help.summary = "draw a scene to pictures or a film, with no display",
    .main = render_main,
};
