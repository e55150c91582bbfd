/* Reading format 1, which has the first sections of format 2 in a fixed order, with no directory.
 * The sizes here are literals, because stored files do not change when the records do. */
#include <stdio.h>

#include "io/checkpoint/sections.h"

typedef struct Splitter {
    Codec *codec;
    const unsigned char *start; /* of the current section */
} Splitter;

static void end_section(Splitter *splitter, const char *name)
{
    Directory *directory = &splitter->codec->directory;
    Section *section = &directory->sections[directory->count++];
    (void)snprintf(section->name, sizeof section->name, "%s", name);
    section->bytes = (uint64_t)(splitter->codec->at - splitter->start);
    splitter->start = splitter->codec->at;
}

/* A count, and that many items. */
static void skip_list(Codec *codec, size_t item_bytes)
{
    uint64_t count = 0;
    code_u64(codec, &count);
    codec_skip(codec, count, item_bytes);
}

static void split_list(Splitter *splitter, const char *name, size_t item_bytes)
{
    skip_list(splitter->codec, item_bytes);
    end_section(splitter, name);
}

void split_format_1(const Archive *archive)
{
    static const char *const planes[] = {"position", "low",      "move",   "inverse_mass",
                                         "backing",  "crowding", "slumber"};
    Codec *codec = archive->codec;
    const StateOrder *order = archive->order;
    size_t real = codec->real_bytes;
    Splitter splitter = {codec, codec->at};
    codec->directory.first = codec->at;

    code_same(codec, order->slots.count, "it has other particles");
    end_section(&splitter, "particles");
    for (size_t p = 0; p < COUNT_OF(planes); ++p) {
        split_list(&splitter, planes[p], order->slots.count * real);
    }
    for (size_t c = 0; c < range_count(order->cloths); ++c) {
        skip_list(codec, 12 * real);
    }
    end_section(&splitter, "triangles");
    split_list(&splitter, "tear_counts", 4);
    split_list(&splitter, "balls", (28 + 10 * 13) * real);
    split_list(&splitter, "ball_sums", 4);
    split_list(&splitter, "ball_travel", 4);
    split_list(&splitter, "plays", 4);
    split_list(&splitter, "springs", 6 * real);
    split_list(&splitter, "stitches", 3 * real);
    for (size_t c = order->cloths.first; c < order->cloths.end; ++c) {
        const ClothPlan *plan = &archive->world->model.cloth_plans.items[c];
        codec_skip(codec, (uint64_t)(plan->corner_end - plan->first_corner), 8);
    }
    end_section(&splitter, "tears");
    codec_skip(codec, range_count(order->scenes), 72);
    end_section(&splitter, "clocks");

    uint32_t sleep_blocks = 0;
    code_u32(codec, &sleep_blocks);
    codec_skip(codec, sleep_blocks, 4);
    codec_skip(codec, sleep_blocks > 0 ? range_count(order->balls) : 0, 24);
    end_section(&splitter, "sleep");
    codec->at = codec->end;
    end_section(&splitter, "rig");
}
