/* A checkpoint's file: its head, its checksum, and its way to and from the disk. */
#include "baize/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "io/checkpoint.h"

#define MAGIC "baizeckp"
#define MOST_MEBIBYTES (1 << 20)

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
    size_t size;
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

/* A reader writes over a snapshot of the world as it is. */
static BaizeStatus code_world(Codec *codec, BaizeWorld *world, BaizeSnapshot **snapshot,
                              History *history, BaizeError *error)
{
    TRY(baize_world_snapshot(world, snapshot, error));
    Passage passage = {.codec = codec, .world = world, .snapshot = *snapshot};
    BaizeStatus status = roll_create(&passage, error);
    if (status == BAIZE_OK) {
        code_state(&passage);
        status = code_tears(&passage, error);
    }
    if (status == BAIZE_OK) {
        code_rig(&passage);
        status = code_history(&passage, history, error);
    }
    roll_free(&passage.roll);
    return status == BAIZE_OK && codec->status != BAIZE_OK ? FAIL_MEMORY(error) : status;
}

static BaizeStatus write_file(Saving *saving, BaizeWorld *world, const char *note,
                              BaizeError *error)
{
    Codec *codec = &saving->codec;
    *codec = (Codec){.format = CHECKPOINT_FORMAT,
                     .real_bytes = (uint32_t)world->backend->machine.real_bytes,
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
    BaizeSnapshot *snapshot = NULL;
    BaizeStatus status = code_world(codec, world, &snapshot, &(History){0}, error);
    baize_snapshot_destroy(snapshot);
    TRY(status);
    if (codec->fault != NULL) {
        return FAIL(error, BAIZE_NOT_FINITE, "frame %u cannot be saved: %s", head.frame,
                    codec->fault);
    }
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
    TRY(step_check_finite(world, error));
    Saving *saving = calloc(1, sizeof *saving);
    char *partial = text_format("%s.part", path);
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
    TRY(file_read_under(path, MOST_MEBIBYTES, &checkpoint->data, &checkpoint->size, error));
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

static BaizeStatus check_hash(const BaizeCheckpoint *checkpoint, uint64_t hash, BaizeError *error)
{
    return checkpoint->head.scene_hash == hash
               ? BAIZE_OK
               : FAIL(error, BAIZE_BAD_FILE,
                      "%s: the checkpoint is of another scene (%016" PRIx64 ", not %016" PRIx64
                      "): a key that bears on the physics has changed, or a mesh or a cache has",
                      checkpoint->path, checkpoint->head.scene_hash, hash);
}

BaizeStatus baize_checkpoint_check(const BaizeCheckpoint *checkpoint, const BaizeScene *scene,
                                   BaizeError *error)
{
    REQUIRE(checkpoint, error);
    REQUIRE(scene, error);
    return check_hash(checkpoint, baize_scene_hash(scene), error);
}

BaizeStatus baize_world_resume(BaizeWorld *world, const BaizeCheckpoint *checkpoint,
                               BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(checkpoint, error);
    TRY(check_hash(checkpoint, world->identity.hash, error));
    if (world->info.frame + world->info.substep > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "only a world that has not been stepped can resume; make a new one");
    }
    const Head *head = &checkpoint->head;
    const unsigned char *bytes = (const unsigned char *)checkpoint->data;
    Codec codec = {.is_reading = true,
                   .format = head->format,
                   .real_bytes = head->real_bytes,
                   .at = bytes + sizeof *head + head->note_bytes,
                   .end = bytes + checkpoint->size};
    BaizeSnapshot *snapshot = NULL;
    History history = {0};
    BaizeStatus status = code_world(&codec, world, &snapshot, &history, error);
    if (status == BAIZE_OK &&
        !codec_require(&codec, codec.at == codec.end, "it goes on too long")) {
        status = FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint does not fit the scene: %s",
                      checkpoint->path, codec.fault);
    }
    if (status == BAIZE_OK) {
        snapshot_set_frame(snapshot, head->frame);
        status = baize_world_restore(world, snapshot, error);
    }
    baize_snapshot_destroy(snapshot);
    status = status == BAIZE_OK ? history_restore(world, &history, error) : status;
    text_list_free(&history.warnings);
    return status;
}
