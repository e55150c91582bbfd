/* A world's history: rest detection and warnings. It has no effect on the simulation. */
#include "io/checkpoint/sections.h"

#define MAX_WARNING_BYTES 4096

static BaizeStatus read_warning(Codec *codec, History *history, BaizeError *error)
{
    char text[MAX_WARNING_BYTES] = "";
    uint32_t length = 0;
    code_index(codec, &length, sizeof text);
    code_bytes(codec, text, length);
    return text_list_add(&history->warnings, error, "%s", text);
}

static void write_warning(Codec *codec, char *text)
{
    uint32_t length = (uint32_t)strnlen(text, MAX_WARNING_BYTES - 1);
    code_u32(codec, &length);
    code_bytes(codec, text, length);
}

BaizeStatus code_history(const Archive *archive, History *history, BaizeError *error)
{
    Codec *codec = archive->codec;
    const BaizeWorld *world = archive->world;
    const RestMonitor *rest_monitor = &world->rest_monitor;
    history->rest_frames = rest_monitor->is_on && rest_monitor->frame == world->info.frame
                               ? rest_monitor->rest_frames + 1
                               : 0;
    history->has_torn = world->has_torn;
    code_u32(codec, &history->rest_frames);
    code_flag(codec, &history->has_torn);

    uint32_t count = world->model.warnings.count - world->setup_warnings;
    code_u32(codec, &count);
    for (uint32_t i = 0; i < count && codec_is_ok(codec); ++i) {
        if (codec->is_reading) {
            TRY(read_warning(codec, history, error));
        } else {
            write_warning(codec, world->model.warnings.items[world->setup_warnings + i]);
        }
    }
    return BAIZE_OK;
}

BaizeStatus history_restore(BaizeWorld *world, const History *history, BaizeError *error)
{
    bool settled = false;
    TRY(history->rest_frames > 0 ? baize_world_has_settled(world, &settled, error) : BAIZE_OK);
    world->rest_monitor.rest_frames = history->rest_frames > 0 ? history->rest_frames - 1 : 0;
    world->has_torn = history->has_torn;
    for (uint32_t i = 0; i < history->warnings.count; ++i) {
        TRY(text_list_add(&world->model.warnings, error, "%s", history->warnings.items[i]));
        text_list_drop_repeat(&world->model.warnings); /* The world may have run its own preroll. */
    }
    return BAIZE_OK;
}
