/* baize view: its options and its main loop. */
#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "subcommands.h"
#include "window/view.h"

static const CommandHelp HELP = {
    .name = "view",
    .synopsis = "Usage: baize view SCENE [OPTION]...\n"
                "\n"
                "Runs a scene in a window, where it can be paused, rewound, inspected and pulled\n"
                "about; H lists the keys. Saving the scene file reloads it. It runs until it is\n"
                "closed, or pauses at the frame that --frames gives.\n",
    .examples = "  baize view scenes/drape.yaml\n"
                "  baize view scenes/hammock.yaml --frames 0 --color-by stretch\n"
                "  baize view scenes/table.yaml --compare cpu reference\n"
                "  baize view scenes/drape.yaml --play drape.npy\n",
};

static BaizeStatus set_up(View *view, BaizeError *error)
{
    view->settings.stage.keeps_history = true;
    view->settings.stage.history_bytes = (uint64_t)view->history_megabytes * 1000000;
    TRY(player_load(&view->player, &view->settings, error));
    settings_adapt_to_stage(&view->settings, view->player.stage);
    TRY(window_open(view, error));
    TRY(renderer_open(&view->renderer, error));
    TRY(canvas_create(&view->canvas, error));
    TRY(screen_refresh(view, error));
    keys_listen(view);
    mouse_listen(view);
    player_start(&view->player, glfwPostEmptyEvent);
    return BAIZE_OK;
}

static BaizeStatus show(View *view, BaizeError *error)
{
    TRY(set_up(view, error));
    for (bool catches_signals = false; !glfwWindowShouldClose(view->window) && !signals_caught();) {
        TRY(player_update(&view->player, error));
        if (!catches_signals && view_has_draw_data(view)) {
            signals_catch(); /* not sooner: a driver's compiler sets handlers of its own */
            catches_signals = true;
        }
        TRY(screen_refresh(view, error));
        double idle_ms = player_idle_ms(&view->player);
        if (idle_ms > 0 && !screen_has_work(view)) {
            glfwWaitEventsTimeout(idle_ms / 1000);
        } else {
            glfwPollEvents();
        }
    }
    return BAIZE_OK;
}

int view_main(char *const *arguments)
{
    View view = {
        .settings = {.options.help = &HELP, .draw_options.overlays = OVERLAY_PINS | OVERLAY_STATS},
        .history_megabytes = 1000};
    Options *options = &view.settings.options;
    options_add(options, "--history", "MB", option_count, &view.history_megabytes,
                "the most memory for frames to rewind to (default:\n1000)");
    BaizeError error;
    BaizeStatus status = settings_parse(&view.settings, arguments, &error);
    if (status == BAIZE_OK && !options->helped) {
        status = show(&view, &error);
    }
    if (view.window) {
        glfwHideWindow(view.window); /* The worker may still be compiling kernels. */
    }
    player_close(&view.player);
    aim_free(&view.cue_control.aim);
    canvas_destroy(view.canvas);
    glfwTerminate();
    options_free(options);
    return status_conclude(status, &error);
}
