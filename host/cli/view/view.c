/* baize view and baize render. They are another program, so that this one needs no OpenGL. */
#include "cli/commands.h"
#include "cli/common/sibling.h"
#include "cli/common/status.h"

static int become_viewer(char *command, char *const *arguments)
{
    const char *advice =
        "this baize was built without its viewer. In a checkout, "
        "'./run view SCENE' adds it. Or install GLFW, glad 2, EGL, cglm, stb, libpng "
        "and DejaVu Sans (Debian: libglfw3-dev python3-glad libegl-dev libcglm-dev "
        "libstb-dev libpng-dev fonts-dejavu-core), and build with -DBAIZE_VIEWER=ON";
    BaizeError error;
    return status_conclude(sibling_become("baize-view", advice, command, arguments, &error),
                           &error);
}

static int view_main(char *const *arguments)
{
    return become_viewer("view", arguments);
}

static int render_main(char *const *arguments)
{
    return become_viewer("render", arguments);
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
