#include "crossing_tally.h"

#include <inttypes.h>
#include <stdio.h>

#include "json_writer.h"
#include "phrase.h"
#include "status.h"

static void note(CrossingTally *tally, uint32_t frame, uint64_t count)
{
    tally->last = count;
    tally->last_frame = frame;
    tally->crossed_frames += count > 0;
    if (count > tally->max) {
        tally->max = count;
        tally->max_frame = frame;
    }
}

static BaizeStatus count_frame(CrossingTally *tally, BaizeWorld *world, BaizeError *error)
{
    uint64_t count = 0;
    TRY(baize_world_count_crossings(world, NULL, 0, &count, error));
    note(tally, baize_world_info(world)->frame, count);
    return BAIZE_OK;
}

void crossing_tally_begin(CrossingTally *tally, const BaizeWorld *world)
{
    tally->start = baize_world_info(world)->start_crossings;
    note(tally, 0, tally->start);
}

BaizeStatus crossing_tally_add(CrossingTally *tally, BaizeWorld *world, BaizeError *error)
{
    return tally->every_frame ? count_frame(tally, world, error) : BAIZE_OK;
}

void crossing_tally_end(CrossingTally *tally, BaizeWorld *world)
{
    tally->has_ended = tally->last_frame == baize_world_info(world)->frame ||
                       count_frame(tally, world, NULL) == BAIZE_OK;
}

json_t *crossing_tally_to_json(const CrossingTally *tally)
{
    const JsonField ends[] = {
        {"start", json_integer((json_int_t)tally->start)},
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
