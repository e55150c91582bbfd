#include "cli/run/crossing_stats.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "cli/common/output/format.h"
#include "cli/common/output/json.h"

#define NO_FRAME UINT32_MAX

static BaizeStatus count_frame(CrossingStats *stats, BaizeWorld *world, BaizeError *error)
{
    TRY(baize_world_count_crossings(world, NULL, 0, &stats->last, error));
    stats->last_frame = baize_world_info(world)->frame;
    return BAIZE_OK;
}

static void sum_last(CrossingStats *stats)
{
    stats->crossed_frames += stats->last > 0;
    if (stats->last > stats->max) {
        stats->max = stats->last;
        stats->max_frame = stats->last_frame;
    }
}

static void start_with_last(CrossingStats *stats)
{
    stats->has_start = true;
    stats->start = stats->last;
    sum_last(stats);
}

void crossing_stats_begin(CrossingStats *stats, const BaizeWorld *world)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    if (info->preroll_frames > 0) {
        stats->last_frame = NO_FRAME;
    } else {
        stats->last = info->start_crossings;
        start_with_last(stats);
    }
}

BaizeStatus crossing_stats_end_preroll(CrossingStats *stats, BaizeWorld *world, BaizeError *error)
{
    if (!stats->has_start && baize_world_info(world)->frame == 0) {
        TRY(count_frame(stats, world, error));
        stats->max = 0;
        stats->crossed_frames = 0;
        start_with_last(stats);
    }
    return BAIZE_OK;
}

BaizeStatus crossing_stats_add(CrossingStats *stats, BaizeWorld *world, BaizeError *error)
{
    if (stats->every_frame) {
        TRY(count_frame(stats, world, error));
        sum_last(stats);
    }
    return BAIZE_OK;
}

void crossing_stats_end(CrossingStats *stats, BaizeWorld *world)
{
    stats->has_ended = stats->last_frame == baize_world_info(world)->frame ||
                       count_frame(stats, world, NULL) == BAIZE_OK;
}

static json_t *start_to_json(const CrossingStats *stats)
{
    return stats->has_start ? json_integer((json_int_t)stats->start) : json_null();
}

bool crossing_stats_save(const CrossingStats *stats, json_t *note)
{
    return json_object_update_new(note, json_pack("{sosIsIsI}", "start_crossings",
                                                  start_to_json(stats), "most_crossings",
                                                  (json_int_t)stats->max, "most_crossed_frame",
                                                  (json_int_t)stats->max_frame, "crossed_frames",
                                                  (json_int_t)stats->crossed_frames)) == 0;
}

void crossing_stats_resume(CrossingStats *stats, const json_t *note)
{
    const json_t *start = json_object_get(note, "start_crossings");
    if (json_is_integer(start)) {
        stats->has_start = true;
        stats->start = (uint64_t)json_integer_value(start);
    }
    if (json_object_get(note, "most_crossings")) {
        stats->max = (uint64_t)json_integer_value(json_object_get(note, "most_crossings"));
        stats->max_frame =
            (uint32_t)json_integer_value(json_object_get(note, "most_crossed_frame"));
        stats->crossed_frames =
            (uint32_t)json_integer_value(json_object_get(note, "crossed_frames"));
    }
}

json_t *crossing_stats_to_json(const CrossingStats *stats)
{
    const JsonField ends[] = {
        {"start", start_to_json(stats)},
        {"end", stats->has_ended ? json_integer((json_int_t)stats->last) : json_null()},
    };
    if (!stats->every_frame) {
        return to_json_object(ends, COUNT_OF(ends));
    }
    const JsonField all[] = {
        ends[0],
        ends[1],
        {"max", json_integer((json_int_t)stats->max)},
        {"max_frame", json_integer(stats->max_frame)},
        {"crossed_frames", json_integer(stats->crossed_frames)},
    };
    return to_json_object(all, COUNT_OF(all));
}

void crossing_stats_summarize(const CrossingStats *stats)
{
    if (!stats->every_frame) {
        return;
    }
    if (stats->max == 0) {
        fputs("No frame had a crossing\n", stderr);
    } else {
        fprintf(stderr,
                "%s had crossings: at most %" PRIu64 ", in frame %u, and %" PRIu64 " at the end\n",
                format_count(stats->crossed_frames, "frame").text, stats->max, stats->max_frame,
                stats->last);
    }
}
