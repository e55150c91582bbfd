#include "window/player.h"

#include <string.h>

#include "base/system.h"

/* While running, readings are at least this far apart, and take at most this share of the time. */
#define READINGS_PERIOD_MS 250.0
#define READINGS_SHARE 0.1
/* A simulation that has fallen behind the clock does not hurry to make up more than this. */
#define LONGEST_LAG_MS 250.0

BaizeStatus player_load(Player *player, const Settings *settings, BaizeError *error)
{
    player->settings = settings;
    player->touch = (Touch){.probed = NO_VERTEX, .pulled = NO_VERTEX};
    player->pause_frame =
        options_given(&settings->options, "--frames") ? settings->scene.frames : UINT32_MAX;
    player->is_paused = player->pause_frame == 0;
    TRY(stage_open(&settings->stage, &player->stage, error));
    return watch_scene(&player->watch, player->stage->scene, error);
}

BaizeStatus player_start(Player *player, void (*wake)(void), BaizeError *error)
{
    player_order(player, (Order){.kind = ORDER_START});
    return worker_open(&player->worker, wake, error);
}

void player_close(Player *player)
{
    player->should_stop = true;
    worker_close(&player->worker);
    exhibit_close(&player->exhibit);
    stage_destroy(player->job.reloaded);
    stage_destroy(player->stage);
    watch_free(&player->watch);
}

void player_order(Player *player, Order order)
{
    OrderKind kind = order.kind;
    bool starts_over = kind == ORDER_RELOAD || kind == ORDER_RESTART;
    if (kind == ORDER_FORWARD || kind == ORDER_BACK || kind == ORDER_SUBSTEP ||
        kind == ORDER_SEEK) {
        player->is_paused = true;
        player->awaits_shot = false;
    }
    if (kind == ORDER_STRIKE) {
        player->pause_frame = UINT32_MAX;
    }
    if (kind == ORDER_STRIKE || (player->awaits_shot && (starts_over || kind == ORDER_THROW))) {
        player->is_paused = player->awaits_shot = player->has_run_settled = false;
        player->frame_due_ms = system_ms();
    }
    if (starts_over || player->job.order.kind == ORDER_RUN) {
        player->should_stop = true;
    }
    /* Of two in a row that say where to be, the second is enough. */
    if ((starts_over || kind == ORDER_SEEK || kind == ORDER_LOOK) && player->order_count > 0 &&
        player->orders[player->order_count - 1].kind == kind) {
        --player->order_count;
    }
    /* A key that repeats faster than frames are made must not run on long after it is let go. */
    if (player->order_count <
        (starts_over || kind == ORDER_STRIKE ? ORDER_LIMIT : ORDER_LIMIT / 2)) {
        player->orders[player->order_count++] = order;
    }
}

static bool has_played_out(const Player *player)
{
    Moment moment = player->exhibit.moment;
    return player->settings->stage.play_path && moment.frame + 1 == moment.held;
}

void player_toggle_pause(Player *player)
{
    player->is_paused = !player->is_paused;
    player->awaits_shot = false;
    player->should_stop = true;
    player->frame_due_ms = system_ms();
    if (!player->is_paused && has_played_out(player)) {
        player_order(player, (Order){.kind = ORDER_RESTART});
    }
}

void player_probe(Player *player, uint32_t vertex, uint32_t side)
{
    player->touch.probed = vertex;
    player->touch.probed_side = side;
    player->owes_probe_line = vertex != NO_VERTEX;
    player_order(player, (Order){.kind = ORDER_LOOK});
}

/* Puts a stage that has just started on show, in place of any other. */
static BaizeStatus present(Player *player, Stage *stage, BaizeError *error)
{
    Exhibit exhibit;
    BaizeStatus status = exhibit_open(&exhibit, stage, player->settings->sharing, error);
    if (status != BAIZE_OK) {
        exhibit_close(&exhibit);
        return status;
    }
    exhibit_close(&player->exhibit);
    player->exhibit = exhibit;
    player->touch.pulled = NO_VERTEX;
    player->frame_due_ms = system_ms();
    exhibit_announce(&exhibit, stage);
    notice_dismiss(&player->notice);
    if (stage_warning(stage, 0)) {
        bool hides_crossings =
            stage_starts_crossed(stage) && !(player->settings->look.overlays & OVERLAY_CROSSINGS);
        notice_post(&player->notice, NOTICE_WARNING, "%s%s%s",
                    hides_crossings ? CROSSINGS_HINT : "", stage_warning(stage, 0),
                    stage_warning(stage, 1) ? "\nThe terminal has more warnings." : "");
    }
    return BAIZE_OK;
}

/* If the new stage cannot be shown, the old one stays, and the job has failed. */
static BaizeStatus take_reloaded(Player *player, BaizeError *error)
{
    Job *job = &player->job;
    bool had_arrived = player->exhibit.moment.frame == player->pause_frame;
    if (job->status == BAIZE_OK) {
        job->status = present(player, job->reloaded, &job->error);
    }
    bool is_shown = job->status == BAIZE_OK;
    stage_destroy(is_shown ? player->stage : job->reloaded);
    player->stage = is_shown ? job->reloaded : player->stage;
    job->reloaded = NULL;
    job->has_readings = job->has_readings && is_shown;
    if (is_shown && job->order.kind == ORDER_RELOAD) {
        /* Someone who tunes a scene at one frame wants to see that frame again. */
        player->is_paused = had_arrived ? player->pause_frame == 0 : player->is_paused;
        if (!player->notice.text[0]) {
            notice_post(&player->notice, NOTICE_NEWS, "Reloaded %s", player->stage->def->path);
        }
    }
    return watch_scene(&player->watch, player->stage->scene, error);
}

static void take_readings(Player *player)
{
    const Job *job = &player->job;
    Exhibit *exhibit = &player->exhibit;
    exhibit->readings = job->readings;
    player->readings_due_ms =
        system_ms() + fmax(READINGS_PERIOD_MS, job->readings_ms / READINGS_SHARE);
    Probe *probe = &exhibit->readings.probe;
    if (probe->vertex == NO_VERTEX) {
        return;
    }
    BaizeDisplayVertex shown;
    feed_read(&exhibit->sides[probe->world].feed, probe->vertex, 1, &shown);
    probe->strain = shown.strain;
    if (player->owes_probe_line && probe->vertex == player->touch.probed) {
        player->owes_probe_line = false;
        probe_print(probe, exhibit->moment);
    }
}

static void keep_time(Player *player, uint32_t frames_made)
{
    player->frame_due_ms = fmax(player->frame_due_ms + frames_made * 1000 / player->exhibit.fps,
                                system_ms() - LONGEST_LAG_MS);
    if ((frames_made > 0 && player->exhibit.moment.frame == player->pause_frame) ||
        has_played_out(player)) {
        player->is_paused = true;
    }
}

/* A table that comes to rest waits, so that the shot stays on the timeline and the picture is
 * refined. It does not stop short of --frames. */
static void await_shot(Player *player)
{
    bool is_bound =
        player->pause_frame != UINT32_MAX && player->exhibit.moment.frame < player->pause_frame;
    if (player->order_count > 0) {
        return;
    }
    if (player->job.is_settled && !player->has_run_settled && !is_bound && !player->is_paused) {
        player->is_paused = player->awaits_shot = true;
    }
    player->has_run_settled = player->job.is_settled;
}

/* A failure pauses what it happened to. Going back leaves a state that is not finite behind. */
static void report(Player *player, bool has_gone_back)
{
    const Job *job = &player->job;
    if (job->status != BAIZE_OK) {
        notice_post(&player->notice, NOTICE_ERROR, "%s", job->error.message);
        player->is_paused = player->is_paused || job->order.kind != ORDER_RELOAD;
        player->shows_not_finite = job->status == BAIZE_NOT_FINITE;
    } else if (has_gone_back && player->shows_not_finite) {
        player->shows_not_finite = false;
        if (player->notice.severity == NOTICE_ERROR) {
            notice_dismiss(&player->notice);
        }
    }
}

static BaizeStatus take_result(Player *player, BaizeError *error)
{
    Job *job = &player->job;
    OrderKind kind = job->order.kind;
    uint32_t frame_before = player->exhibit.moment.frame;
    if (kind == ORDER_START) {
        TRY(job->status == BAIZE_OK ? BAIZE_OK
                                    : FAIL(error, job->status, "%s", job->error.message));
        TRY(present(player, player->stage, error));
        settings_warn_unused(player->settings, player->stage);
    } else if (job->reloaded) {
        TRY(take_reloaded(player, error));
    } else {
        if (kind == ORDER_THROW) {
            TRY(exhibit_attach(&player->exhibit, player->stage, player->settings->sharing, error));
        }
        TRY(exhibit_update(&player->exhibit, player->stage, error));
    }
    player->has_stale_readings = !job->wants_readings;
    if (job->has_readings) {
        take_readings(player);
    }
    if (kind == ORDER_RUN) {
        keep_time(player, player->exhibit.moment.frame - frame_before);
        await_shot(player);
    }
    report(player, player->exhibit.moment.frame < frame_before);
    return BAIZE_OK;
}

static bool next_order(Player *player, Order *order)
{
    double late_ms = system_ms() - player->frame_due_ms;
    if (player->order_count > 0) {
        *order = player->orders[0];
        memmove(player->orders, player->orders + 1, --player->order_count * sizeof *order);
        return true;
    }
    if (!player->is_paused && late_ms >= 0) {
        uint32_t frame = player->exhibit.moment.frame;
        uint32_t maximum = frame < player->pause_frame ? player->pause_frame - frame : UINT32_MAX;
        double due = 1 + fmin(late_ms, LONGEST_LAG_MS) * player->exhibit.fps / 1000;
        *order = (Order){.kind = ORDER_RUN, .count = (uint32_t)fmin(due, maximum)};
        return true;
    }
    *order = (Order){.kind = ORDER_LOOK};
    return player->is_paused && player->has_stale_readings;
}

static void give_job(Player *player, Order order)
{
    if (order.kind == ORDER_THROW) {
        exhibit_detach(&player->exhibit);
    }
    player->should_stop = false;
    player->job =
        (Job){.stage = player->stage,
              .order = order,
              .touch = player->touch,
              .run_ms = fmax(player->draw_ms, 15),
              .wants_springs = player->settings->look.overlays & OVERLAY_SPRINGS,
              .wants_paths = player->settings->look.overlays & OVERLAY_PATHS,
              .wants_trails = player->settings->look.overlays & OVERLAY_TRAILS,
              .wants_crossings = player->settings->look.overlays & OVERLAY_CROSSINGS,
              .wants_readings = order.kind != ORDER_RUN || system_ms() >= player->readings_due_ms,
              .should_stop = &player->should_stop};
    player->is_busy = true;
    worker_give(&player->worker, &player->job);
}

BaizeStatus player_update(Player *player, BaizeError *error)
{
    if (worker_take(&player->worker)) {
        player->is_busy = false;
        TRY(take_result(player, error));
    }
    if (watch_poll(&player->watch)) {
        player_order(player, (Order){.kind = ORDER_RELOAD});
    }
    notice_age(&player->notice);
    Order order;
    if (!player->is_busy && next_order(player, &order)) {
        give_job(player, order);
    }
    return BAIZE_OK;
}

double player_idle_ms(const Player *player)
{
    bool awaits_clock = !player->is_busy && !player->is_paused;
    return fmin(awaits_clock ? player->frame_due_ms - system_ms() : INFINITY, WATCH_PERIOD_MS);
}

bool player_is_at_rest(const Player *player)
{
    return player->is_paused && !player->is_busy && player->order_count == 0 &&
           !player->has_stale_readings;
}
