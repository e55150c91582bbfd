#include "cli/run/crossing_stats.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "cli/common/output/format.h"
#include "cli/common/output/json.h"

#define NO_FRAME UINT32_MAX

static BaizeStatus count_frame(CrossingTally *tally, BaizeWorld *world, BaizeError *error)
{
    TRY(baize_world_count_crossings(world, NULL, 0, &tally->last, error));
    tally->last_frame = baize_world_info(world)->frame;
    return BAIZE_OK;
}

static void sum_last(CrossingTally *tally)
{
    tally->crossed_frames += tally->last > 0;
    if (tally->last > tally->max) {
        tally->max = tally->last;
        tally->max_frame = tally->last_frame;
    }
}

static void start_with_last(CrossingTally *tally)
{
    tally->has_start = true;
    tally->start = tally->last;
    sum_last(tally);
}

void crossing_tally_begin(CrossingTally *tally, const BaizeWorld *world)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    if (info->preroll_frames > 0) {
        tally->last_frame = NO_FRAME;
    } else {
        tally->last = info->start_crossings;
        start_with_last(tally);
    }
}

BaizeStatus crossing_tally_end_preroll(CrossingTally *tally, BaizeWorld *world, BaizeError *error)
{
    if (!tally->has_start && baize_world_info(world)->frame == 0) {
        TRY(count_frame(tally, world, error));
        tally->max = 0;
        tally->crossed_frames = 0;
        start_with_last(tally);
    }
    return BAIZE_OK;
}

BaizeStatus crossing_tally_add(CrossingTally *tally, BaizeWorld *world, BaizeError *error)
{
    if (tally->every_frame) {
        TRY(count_frame(tally, world, error));
        sum_last(tally);
    }
    return BAIZE_OK;
}

void crossing_tally_end(CrossingTally *tally, BaizeWorld *world)
{
    tally->has_ended = tally->last_frame == baize_world_info(world)->frame ||
                       count_frame(tally, world, NULL) == BAIZE_OK;
}

static json_t *start_to_json(const CrossingTally *tally)
{
    return tally->has_start ? json_integer((json_int_t)tally->start) : json_null();
}

bool crossing_tally_save(const CrossingTally *tally, json_t *note)
{
    return json_object_update_new(note, json_pack("{sosIsIsI}", "start_crossings",
                                                  start_to_json(tally), "most_crossings",
                                                  (json_int_t)tally->max, "most_crossed_frame",
                                                  (json_int_t)tally->max_frame, "crossed_frames",
                                                  (json_int_t)tally->crossed_frames)) == 0;
}

void crossing_tally_resume(CrossingTally *tally, const json_t *note)
{
    const json_t *start = json_object_get(note, "start_crossings");
    if (json_is_integer(start)) {
        tally->has_start = true;
        tally->start = (uint64_t)json_integer_value(start);
    }
    if (json_object_get(note, "most_crossings")) {
        tally->max = (uint64_t)json_integer_value(json_object_get(note, "most_crossings"));
        tally->max_frame =
            (uint32_t)json_integer_value(json_object_get(note, "most_crossed_frame"));
        tally->crossed_frames =
            (uint32_t)json_integer_value(json_object_get(note, "crossed_frames"));
    }
}

json_t *crossing_tally_to_json(const CrossingTally *tally)
{
    const JsonField ends[] = {
        {"start", start_to_json(tally)},
        {"end", tally->has_ended ? json_integer((json_int_t)tally->last) : json_null()},
    };
    if (!tally->every_frame) {
        return to_json_object(ends, COUNT_OF(ends));
    }
    const JsonField all[] = {
        ends[0],
        ends[1],
        {"max", json_integer((json_int_t)tally->max)},
        {"max_frame", json_integer(tally->max_frame)},
        {"crossed_frames", json_integer(tally->crossed_frames)},
    };
    return to_json_object(all, COUNT_OF(all));
}

void crossing_tally_summarize(const CrossingTally *tally)
{
    if (!tally->every_frame) {
        return;
    }
    if (tally->max == 0) {
        fputs("No frame had a crossing\n", stderr);
    } else {
        fprintf(stderr,
                "%s had crossings: at most %" PRIu64 ", in frame %u, and %" PRIu64 " at the end\n",
                phrase_count(tally->crossed_frames, "frame").text, tally->max, tally->max_frame,
                tally->last);
    }
}
