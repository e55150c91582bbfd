/* Checking that a checkpoint is of a given scene, and naming the first difference if not. */
#include <inttypes.h>
#include <stdio.h>

#include "io/checkpoint/sections.h"

void write_identity(Codec *codec, const Identity *identity)
{
    codec_enter(codec, "scene");
    uint64_t words[] = {identity->lasting_hash, identity->scene_count};
    code_bytes(codec, words, sizeof words);
    for (uint32_t m = 0; m < identity->mark_count; ++m) {
        uint64_t hash = identity->marks[m].hash;
        code_u64(codec, &hash);
    }
    codec_leave(codec);
    uint64_t splits_hash = identity->splits_hash;
    if (splits_hash != 0) {
        codec_enter(codec, "splits");
        code_u64(codec, &splits_hash);
        codec_leave(codec);
    }
}

static BaizeStatus check_splits(const Directory *directory, const Identity *identity,
                                const char *path, BaizeError *error)
{
    Codec codec = {.is_reading = true, .directory = *directory};
    uint64_t splits_hash = 0;
    if (codec_enter(&codec, "splits")) {
        code_u64(&codec, &splits_hash);
    }
    if (splits_hash == identity->splits_hash) {
        return BAIZE_OK;
    }
    return FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint is of another scene: %s", path,
                splits_hash == 0
                    ? "its cloth is split where its mesh is; give that cloth 'weld: false'"
                    : "the weld of a cloth differs");
}

static uint32_t count_slivers(const Archive *archive)
{
    const Lod *lod = &archive->world->model.lod;
    uint32_t count = 0;
    for (size_t s = archive->order->scenes.first;
         s < archive->order->scenes.end && s < lod->collapsed.count; ++s) {
        count += lod->collapsed.items[s];
    }
    return count;
}

void write_slivers(const Archive *archive)
{
    Codec *codec = archive->codec;
    uint32_t collapsed = count_slivers(archive);
    if (collapsed != 0) {
        codec_enter(codec, "slivers");
        code_u32(codec, &collapsed);
        codec_leave(codec);
    }
}

uint32_t read_slivers(const Directory *directory)
{
    Codec codec = {.is_reading = true, .directory = *directory};
    uint32_t collapsed = 0;
    if (codec_enter(&codec, "slivers")) {
        code_u32(&codec, &collapsed);
    }
    return collapsed;
}

BaizeStatus check_slivers(const Archive *archive, const char *path, BaizeError *error)
{
    if (read_slivers(&archive->codec->directory) == count_slivers(archive)) {
        return BAIZE_OK;
    }
    return FAIL(error, BAIZE_BAD_FILE,
                "%s: the checkpoint does not fit the scene: its cloth has other slivers; call "
                "baize_checkpoint_fit_scene before making the world",
                path);
}

/* The first part of the scene whose hash differs from the file's; NULL if none does. */
static const Mark *first_other_mark(Codec *codec, const Identity *identity)
{
    for (uint32_t m = 0; m < identity->mark_count; ++m) {
        uint64_t hash = 0;
        code_u64(codec, &hash);
        if (codec_is_ok(codec) && hash != identity->marks[m].hash) {
            return &identity->marks[m];
        }
    }
    return NULL;
}

static BaizeStatus fail_at_mark(const Mark *mark, bool is_batch, const char *path,
                                BaizeError *error)
{
    char number[24] = "";
    char scene[32] = "";
    if (mark->number != NO_NUMBER) {
        (void)snprintf(number, sizeof number, " %zu", mark->number);
    }
    if (is_batch) {
        (void)snprintf(scene, sizeof scene, ", in scene %u", mark->scene);
    }
    return FAIL(error, BAIZE_BAD_FILE,
                "%s: the checkpoint is of another scene: the first thing that differs is %s%s%s",
                path, mark->part, number, scene);
}

BaizeStatus check_identity(const Directory *directory, uint64_t hash, const Identity *identity,
                           const char *path, BaizeError *error)
{
    /* When format 1 was written, the two hashes were the same. */
    uint64_t lasting_hash = hash;
    uint64_t scene_count = identity->scene_count;
    Codec codec = {.is_reading = true, .directory = *directory};
    bool has_marks = codec_enter(&codec, "scene");
    if (has_marks) {
        code_u64(&codec, &lasting_hash);
        code_u64(&codec, &scene_count);
    }
    if (hash == identity->hash) {
        return BAIZE_OK;
    }
    if (lasting_hash == identity->lasting_hash) {
        return check_splits(directory, identity, path, error);
    }
    if (scene_count != identity->scene_count) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is of another scene: it has a batch of %" PRIu64
                    ", not of %u",
                    path, scene_count, identity->scene_count);
    }
    const Mark *mark = has_marks ? first_other_mark(&codec, identity) : NULL;
    return mark != NULL
               ? fail_at_mark(mark, scene_count > 1, path, error)
               : FAIL(error, BAIZE_BAD_FILE,
                      "%s: the checkpoint is of another scene (%016" PRIx64 ", not %016" PRIx64
                      "): a key that bears on the physics has changed, or a mesh or a cache has",
                      path, lasting_hash, identity->lasting_hash);
}
