/* baize-view: the program that `baize view` and `baize render` turn into. */
#include <string.h>

#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "subcommands.h"

int main(int argc, char **argv)
{
    signals_init();
    if (argc >= 2 && strcmp(argv[1], "view") == 0) {
        return view_main(argv + 2);
    }
    if (argc >= 2 && strcmp(argv[1], "render") == 0) {
        return render_main(argv + 2);
    }
    BaizeError error;
    return status_conclude(
        FAIL_USAGE(&error, "this is a part of baize; use 'baize view' or 'baize render'"), &error);
}
