/* A world's history: rest detection and warnings. It has no effect on the simulation. */
#include "io/checkpoint/sections.h"
#include "sim/state/warnings.h"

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
    IndexRange scenes = archive->order->scenes;
    /* Rest is detected for a whole world. */
    bool is_monitored = archive_is_whole(archive) && rest_monitor->is_on &&
                        rest_monitor->frame == world->info.frame;
    history->rest_frames = is_monitored ? rest_monitor->rest_frames + 1 : 0;
    for (size_t s = scenes.first; s < scenes.end; ++s) {
        history->has_torn = history->has_torn || world->has_torn.items[s];
    }
    code_u32(codec, &history->rest_frames);
    code_flag(codec, &history->has_torn);

    uint32_t count = warnings_count_later(world, scenes);
    code_u32(codec, &count);
    for (uint32_t i = 0, next = world->setup_warnings; i < count && codec_is_ok(codec); ++i) {
        if (codec->is_reading) {
            TRY(read_warning(codec, history, error));
        } else {
            next = warnings_find(world, scenes, next);
            write_warning(codec, world->model.warnings.items[next++]);
        }
    }
    return BAIZE_OK;
}

BaizeStatus history_restore(BaizeWorld *world, IndexRange scenes, const History *history,
                            BaizeError *error)
{
    bool settled = false;
    bool is_monitored = history->rest_frames > 0 && range_count(scenes) == world_scene_count(world);
    TRY(is_monitored ? baize_world_has_settled(world, &settled, error) : BAIZE_OK);
    world->rest_monitor.rest_frames = is_monitored ? history->rest_frames - 1 : 0;
    for (size_t s = scenes.first; s < scenes.end; ++s) {
        world->has_torn.items[s] = history->has_torn;
    }
    for (uint32_t i = 0; i < history->warnings.count; ++i) {
        TRY(world_warn(world, scenes.first, error, "%s", history->warnings.items[i]));
    }
    return BAIZE_OK;
}
