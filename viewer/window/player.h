/* Runs a stage on the worker thread, and updates its draw data on the main thread. The window only
 * queues requests and draws that data, so it never waits for a frame. */
#pragma once

#include <pthread.h>

#include "draw/draw_data.h"
#include "settings.h"
#include "window/file_watcher.h"
#include "window/job.h"
#include "window/notice.h"

/* It heads the warning of a scene that starts crossed. */
#define CROSSINGS_HINT "Press X to see where the cloth passes through itself.\n"

enum {
    REQUEST_LIMIT = 16
};

/* Zeroed, it is closed. */
typedef struct Player {
    const Settings *settings;
    DrawData draw_data; /* closed until the stage has started */
    Notice notice;
    Interaction interaction; /* The window writes it. */
    bool is_paused;
    double draw_ms; /* the last frame's drawing time, also set by the window */

    Stage *stage;
    FileWatcher watcher;
    pthread_t worker;
    void (*wake)(void);
    Job job;
    bool is_busy; /* While set, the job and its stage belong to the worker alone. */
    atomic_bool is_done;
    atomic_bool should_stop;
    Request requests[REQUEST_LIMIT];
    size_t request_count;
    uint32_t pause_frame; /* UINT32_MAX for none */
    bool has_run_settled; /* The last frames that it ran left a table at rest. */
    bool awaits_shot;     /* It paused itself for that. */
    double frame_due_ms;
    double measurements_due_ms;
    bool has_stale_measurements;
    bool owes_probe_line;
    bool shows_not_finite;
} Player;

/* Reads the scene. Close the player even after a failure. */
BaizeStatus player_load(Player *player, const Settings *settings, BaizeError *error);
/* Needs the OpenGL context. The worker calls `wake` when player_update has something to do. */
void player_start(Player *player, void (*wake)(void));
/* Call it while the context lasts. */
void player_close(Player *player);

/* Takes the result of a job, and starts the next. It fails only where nothing can be shown any
 * more; other failures become notices. */
BaizeStatus player_update(Player *player, BaizeError *error);
/* How long the window may sleep. */
double player_idle_ms(const Player *player);
/* Whether it is paused, with nothing left to do. */
bool player_is_at_rest(const Player *player);

/* Requests run in order. Stepping and seeking also pause, and a strike resumes. */
void player_request(Player *player, Request request);
void player_toggle_pause(Player *player);
/* Reads a particle from now on, and prints it once. `vertex` may be NO_VERTEX. */
void player_probe(Player *player, uint32_t vertex, uint32_t side);
