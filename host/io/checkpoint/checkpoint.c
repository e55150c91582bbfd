/* A checkpoint's file: its head, its checksum, and its way to and from the disk. */
#include "baize/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "io/checkpoint/sections.h"
#include "scene/cloth/splits.h"

#define MAGIC "baizeckp"
#define MAX_MEBIBYTES (1 << 20)

typedef struct Head {
    char magic[sizeof MAGIC - 1];
    uint32_t format;
    uint32_t real_bytes;
    uint64_t scene_hash;
    uint32_t frame;
    uint32_t note_bytes; /* with a NUL; the note follows */
    char version[32];
} Head;

_Static_assert(sizeof(Head) == 64, "it has no padding");

struct BaizeCheckpoint {
    BaizeCheckpointInfo info;
    Head head;
    char *path;
    char *data;
    size_t size;         /* less the checksum */
    Directory directory; /* Format 1 has none. */
};

typedef struct Saving {
    Codec codec; /* first, for `flush` to find the rest by */
    int descriptor;
    uint64_t written;
    int code; /* an errno value */
    XXH3_state_t *checksum;
    unsigned char buffer[CODEC_BUFFER_BYTES];
} Saving;

static void flush(Codec *codec)
{
    Saving *saving = (Saving *)codec;
    (void)XXH3_64bits_update(saving->checksum, codec->buffer, codec->used);
    if (saving->code == 0) {
        saving->code =
            file_write_at(saving->descriptor, codec->buffer, codec->used, saving->written);
    }
    saving->written += codec->used;
    codec->used = 0;
}

/* A reader writes over a snapshot of the world as it is. It needs closing also after a failure. */
static BaizeStatus passage_open(Passage *passage, BaizeError *error)
{
    TRY(baize_world_snapshot(passage->world, &passage->snapshot, error));
    TRY(ARRAY_GROW(passage->scene_plans, passage->world->model.scene_plans.count, error));
    const StateOrder *order = &passage->world->order;
    TRY(ARRAY_GROW(passage->particles, (size_t)passage->world->model.stride, error));
    for (size_t n = order->slots.count; n > 0; --n) {
        passage->particles.items[order->slots.items[n - 1]] = (uint32_t)n - 1;
    }
    return BAIZE_OK;
}

static void passage_close(Passage *passage)
{
    baize_snapshot_destroy(passage->snapshot);
    free(passage->scene_plans.items);
    free(passage->particles.items);
}

static BaizeStatus code_world(const Passage *passage, History *history, BaizeError *error)
{
    code_state(passage);
    TRY(code_tears(passage, error));
    TRY(code_host_state(passage, history, error));
    return passage->codec->status != BAIZE_OK ? FAIL_MEMORY(error) : BAIZE_OK;
}

static BaizeStatus write_file(Saving *saving, BaizeWorld *world, const char *note,
                              BaizeError *error)
{
    Codec *codec = &saving->codec;
    *codec = (Codec){.real_bytes = (uint32_t)world->backend->machine.real_bytes,
                     .buffer = saving->buffer,
                     .flush = flush};
    Head head = {MAGIC,
                 CHECKPOINT_FORMAT,
                 codec->real_bytes,
                 world->identity.hash,
                 world->info.frame,
                 (uint32_t)strlen(note) + 1,
                 BAIZE_VERSION};
    (void)XXH3_64bits_reset(saving->checksum);
    code_bytes(codec, &head, sizeof head);
    code_bytes(codec, (char *)note, head.note_bytes);
    write_identity(codec, &world->identity);
    write_slivers(codec, &world->model.lod);
    Passage passage = {.codec = codec, .world = world};
    BaizeStatus status = passage_open(&passage, error);
    status = status == BAIZE_OK ? code_world(&passage, &(History){0}, error) : status;
    passage_close(&passage);
    TRY(status);
    if (codec->fault != NULL) {
        return FAIL(error, BAIZE_NOT_FINITE, "frame %u cannot be saved: %s", head.frame,
                    codec->fault);
    }
    codec_write_directory(codec);
    flush(codec);
    uint64_t checksum = XXH3_64bits_digest(saving->checksum);
    code_bytes(codec, &checksum, sizeof checksum);
    flush(codec);
    return BAIZE_OK;
}

static BaizeStatus replace_file(Saving *saving, BaizeWorld *world, const char *path,
                                const char *partial, const char *note, BaizeError *error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write it: a checkpoint needs a file",
                    path);
    }
    TRY(file_make_folders(path, error));
    (void)unlink(partial); /* A killed run may have left one. */
    saving->descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (saving->descriptor < 0) {
        return file_write_failed(path, errno, error);
    }
    BaizeStatus status = write_file(saving, world, note, error);
    int code = saving->code == 0 && fsync(saving->descriptor) != 0 ? errno : saving->code;
    code = close(saving->descriptor) != 0 && code == 0 ? errno : code;
    code = status == BAIZE_OK && code == 0 && rename(partial, path) != 0 ? errno : code;
    if (status == BAIZE_OK && code == 0) {
        return file_sync(path, error);
    }
    (void)unlink(partial);
    return status != BAIZE_OK ? status : file_write_failed(path, code, error);
}

BaizeStatus baize_world_save(BaizeWorld *world, const char *path, const char *note,
                             BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(path, error);
    TRY(world_check_finite(world, error));
    Saving *saving = calloc(1, sizeof *saving);
    char *partial = text_format("%s" PARTIAL_SUFFIX, path);
    XXH3_state_t *checksum = XXH3_createState();
    BaizeStatus status =
        saving != NULL && partial != NULL && checksum != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        saving->checksum = checksum;
        status = replace_file(saving, world, path, partial, note != NULL ? note : "", error);
    }
    (void)XXH3_freeState(checksum);
    free(partial);
    free(saving);
    return status;
}

/* Its first bytes come first, so that a large file of another kind is not read whole. */
static BaizeStatus read_head(const char *path, Head *head, BaizeError *error)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int code = descriptor >= 0 ? file_read_at(descriptor, head, sizeof *head, 0) : errno;
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    if (code != 0 && code != ENODATA) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read it: %s", path, strerror(code));
    }
    return memcmp(head->magic, MAGIC, sizeof head->magic) == 0
               ? BAIZE_OK
               : FAIL(error, BAIZE_BAD_FILE, "%s: it is not a checkpoint of baize", path);
}

static BaizeStatus read_file(BaizeCheckpoint *checkpoint, const char *path, BaizeError *error)
{
    Head *head = &checkpoint->head;
    TRY(read_head(path, head, error));
    TRY(file_read_under(path, MAX_MEBIBYTES, &checkpoint->data, &checkpoint->size, error));
    uint64_t checksum = 0;
    bool is_long_enough = checkpoint->size > sizeof *head + sizeof checksum;
    if (is_long_enough) {
        checkpoint->size -= sizeof checksum;
        memcpy(&checksum, checkpoint->data + checkpoint->size, sizeof checksum);
        memcpy(head, checkpoint->data, sizeof *head);
    }
    if (!is_long_enough || checksum != XXH3_64bits(checkpoint->data, checkpoint->size)) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is damaged: its checksum is wrong, so it has been changed "
                    "or cut short",
                    path);
    }
    head->version[sizeof head->version - 1] = '\0';
    if (head->format > CHECKPOINT_FORMAT) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is of format %u, from baize %s; this is " BAIZE_VERSION
                    ", which reads up to %d",
                    path, head->format, head->version, CHECKPOINT_FORMAT);
    }
    const char *note = checkpoint->data + sizeof *head;
    if (head->format == 0 ||
        (head->real_bytes != sizeof(float) && head->real_bytes != sizeof(double)) ||
        head->frame > INT32_MAX || head->note_bytes == 0 ||
        head->note_bytes > checkpoint->size - sizeof *head || note[head->note_bytes - 1] != '\0') {
        return FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint is damaged: its head makes no sense",
                    path);
    }
    const unsigned char *bytes = (const unsigned char *)checkpoint->data;
    if (head->format > 1 &&
        !directory_read(&checkpoint->directory, bytes + sizeof *head + head->note_bytes,
                        bytes + checkpoint->size)) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is damaged: its list of sections makes no sense", path);
    }
    checkpoint->info =
        (BaizeCheckpointInfo){head->format, head->frame, head->version, head->scene_hash, note};
    checkpoint->path = text_format("%s", path);
    return checkpoint->path != NULL ? BAIZE_OK : FAIL_MEMORY(error);
}

BaizeStatus baize_checkpoint_open(const char *path, BaizeCheckpoint **checkpoint, BaizeError *error)
{
    REQUIRE(checkpoint, error);
    *checkpoint = NULL;
    REQUIRE(path, error);
    BaizeCheckpoint *made = calloc(1, sizeof *made);
    BaizeStatus status = made != NULL ? read_file(made, path, error) : FAIL_MEMORY(error);
    if (status != BAIZE_OK) {
        baize_checkpoint_close(made);
        return status;
    }
    *checkpoint = made;
    return BAIZE_OK;
}

const BaizeCheckpointInfo *baize_checkpoint_info(const BaizeCheckpoint *checkpoint)
{
    return &checkpoint->info;
}

void baize_checkpoint_close(BaizeCheckpoint *checkpoint)
{
    if (checkpoint != NULL) {
        free(checkpoint->path);
        free(checkpoint->data);
        free(checkpoint);
    }
}

static BaizeStatus check_scenes(const BaizeCheckpoint *checkpoint, const Identity *identity,
                                BaizeError *error)
{
    return check_identity(&checkpoint->directory, checkpoint->head.scene_hash, identity,
                          checkpoint->path, error);
}

BaizeStatus baize_checkpoint_check(const BaizeCheckpoint *checkpoint, const BaizeScene *scene,
                                   BaizeError *error)
{
    REQUIRE(checkpoint, error);
    REQUIRE(scene, error);
    Identity identity = {0};
    identity_add(&identity, scene);
    return check_scenes(checkpoint, &identity, error);
}

BaizeStatus baize_checkpoint_fit_scene(const BaizeCheckpoint *checkpoint, BaizeScene *scene,
                                       BaizeError *error)
{
    REQUIRE(checkpoint, error);
    REQUIRE(scene, error);
    Identity identity = {0};
    identity_add(&identity, scene);
    bool fits = check_scenes(checkpoint, &identity, NULL) == BAIZE_OK;
    identity.splits_hash = 0;
    TRY(fits ? BAIZE_OK : check_scenes(checkpoint, &identity, error));
    scene->keeps_slivers = collapsed_in(&checkpoint->directory) == 0;
    for (size_t c = 0; !fits && c < scene->cloths.count; ++c) {
        SceneCloth *cloth = scene->cloths.items[c];
        TRY(scene_splits_are_closed(cloth)
                ? scene_splits_open(scene, cloth, "the checkpoint has it so", error)
                : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Into the passage's snapshot, in the world's own substeps and masses. */
static BaizeStatus read_state(const Passage *passage, const BaizeCheckpoint *checkpoint,
                              History *history, BaizeError *error)
{
    Codec *codec = passage->codec;
    double *masses = calloc(passage->world->model.cloth_plans.count + 1, sizeof *masses);
    if (masses == NULL) {
        return FAIL_MEMORY(error);
    }
    masses_note(passage, masses);
    if (checkpoint->head.format == 1) {
        split_format_1(passage);
    }
    BaizeStatus status = code_world(passage, history, error);
    if (status == BAIZE_OK && codec_is_sound(codec)) {
        bool is_retuned = checkpoint->head.scene_hash != passage->world->identity.hash;
        masses_fit(passage, is_retuned ? masses : NULL);
        convert_substeps(passage);
    }
    free(masses);
    TRY(status);
    return codec_is_sound(codec)
               ? BAIZE_OK
               : FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint does not fit the scene: %s",
                      checkpoint->path, codec->fault);
}

static BaizeStatus resume(Passage *passage, const BaizeCheckpoint *checkpoint, History *history,
                          BaizeError *error)
{
    TRY(passage_open(passage, error));
    TRY(read_state(passage, checkpoint, history, error));
    passage->snapshot->preroll_frames = passage->snapshot->substep = 0;
    passage->snapshot->frame = checkpoint->head.frame;
    TRY(baize_world_restore(passage->world, passage->snapshot, error));
    return history_restore(passage->world, history, error);
}

BaizeStatus baize_world_resume(BaizeWorld *world, const BaizeCheckpoint *checkpoint,
                               BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(checkpoint, error);
    TRY(check_scenes(checkpoint, &world->identity, error));
    TRY(check_slivers(&checkpoint->directory, &world->model.lod, checkpoint->path, error));
    if (world->info.frame + world->info.substep > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "only a world that has not been stepped can resume; make a new one");
    }
    const Head *head = &checkpoint->head;
    const unsigned char *bytes = (const unsigned char *)checkpoint->data;
    Codec codec = {.is_reading = true,
                   .real_bytes = head->real_bytes,
                   .directory = checkpoint->directory,
                   .at = bytes + sizeof *head + head->note_bytes,
                   .end = bytes + checkpoint->size};
    Passage passage = {.codec = &codec, .world = world};
    History history = {0};
    BaizeStatus status = resume(&passage, checkpoint, &history, error);
    passage_close(&passage);
    text_list_free(&history.warnings);
    return status;
}
