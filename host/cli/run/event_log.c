#include "cli/run/event_log.h"

#include "baize/pool.h"
#include "base/error.h"
#include "cli/common/output/json.h"

const FrameLogFormat event_log_format = {.kind = "a log of events",
                                         .start = "{\"event\":",
                                         .marker = "\"frame\":",
                                         .skips_frames = true};

/* A miscue is a kind of strike, and a jaw a part of a cushion. */
static BaizeEventKind family(BaizeEventKind kind)
{
    if (kind == BAIZE_EVENT_MISCUE) {
        return BAIZE_EVENT_STRIKE;
    }
    return kind == BAIZE_EVENT_JAW ? BAIZE_EVENT_CUSHION : kind;
}

static json_t *to_json_index(int32_t index)
{
    return index < 0 ? json_null() : json_integer(index);
}

/* Adds the fields that `event->other` stands for, and returns their number: at most two. */
static size_t describe_other(const BaizeEvent *event, JsonField *fields)
{
    switch (family(event->kind)) {
    case BAIZE_EVENT_STRIKE:
        fields[0] = (JsonField){"shot", to_json_index(event->other)};
        fields[1] = (JsonField){"miscue", json_boolean(event->kind == BAIZE_EVENT_MISCUE)};
        return 2;
    case BAIZE_EVENT_CUSHION:
        fields[0] = (JsonField){"cushion", to_json_index(event->other)};
        fields[1] = (JsonField){"jaw", json_boolean(event->kind == BAIZE_EVENT_JAW)};
        return 2;
    case BAIZE_EVENT_SKIP:
        fields[0] = (JsonField){"shot", to_json_index(event->other)};
        return 1;
    case BAIZE_EVENT_IMPACT:
        fields[0] = (JsonField){"other", to_json_index(event->other)};
        return 1;
    case BAIZE_EVENT_BOUNCE:
        fields[0] = (JsonField){"collider", to_json_index(event->other)};
        return 1;
    case BAIZE_EVENT_POCKET:
        fields[0] = (JsonField){"pocket", to_json_text(baize_pocket_name(event->other))};
        return 1;
    default:
        return 0;
    }
}

static BaizeStatus print_event(FILE *stream, const BaizeEvent *event, uint32_t frame,
                               BaizeError *error)
{
    JsonField fields[8] = {
        {"event", to_json_text(baize_event_name(family(event->kind)))},
        {"time", to_json_number(event->time)},
        {"frame", json_integer(frame)},
    };
    size_t count = 3;
    if (event->ball >= 0) {
        fields[count++] = (JsonField){"ball", json_integer(event->ball)};
        count += describe_other(event, fields + count);
        fields[count++] = (JsonField){"position", to_json_point(event->position)};
        fields[count++] = (JsonField){"speed", to_json_number(event->speed)};
    }
    return print_json(stream, to_json_object(fields, count), 0, error);
}

BaizeStatus event_log_add(OutFile *file, const BaizeWorld *world, BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    for (uint32_t i = 0; baize_world_event(world, i); ++i) {
        TRY(print_event(file->stream, baize_world_event(world, i), frame, error));
        /* Line by line, so that a kill leaves no part of one. */
        TRY(out_file_flush(file, error));
    }
    return BAIZE_OK;
}
