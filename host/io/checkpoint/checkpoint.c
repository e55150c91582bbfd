/* The checkpoint file: its header and checksum, atomic saving, and resuming. */
#include "io/checkpoint/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "scene/cloth/splits.h"

#define MAGIC "baizeckp"
#define MAX_MEBIBYTES (1 << 20)

typedef struct Header {
    char magic[sizeof MAGIC - 1];
    uint32_t format;
    uint32_t real_bytes;
    uint64_t scene_hash;
    uint32_t frame;
    uint32_t note_bytes; /* with a NUL; the note follows */
    char version[32];
} Header;

_Static_assert(sizeof(Header) == 64, "it has no padding");

struct BaizeCheckpoint {
    BaizeCheckpointInfo info;
    Header header;
    char *path;
    char *data;
    size_t size;         /* without the checksum */
    Directory directory; /* Format 1 has none. */
};

typedef struct Writer {
    Codec codec;    /* first, so that `flush` can cast to the Writer */
    int descriptor; /* -1: it writes to `memory` */
    ARRAY(char) memory;
    uint64_t written;
    int code; /* an errno value */
    XXH3_state_t *checksum;
    unsigned char buffer[CODEC_BUFFER_BYTES];
} Writer;

static void flush(Codec *codec)
{
    Writer *writer = (Writer *)codec;
    (void)XXH3_64bits_update(writer->checksum, codec->buffer, codec->used);
    if (writer->code == 0 && writer->descriptor >= 0) {
        writer->code =
            file_write_at(writer->descriptor, codec->buffer, codec->used, writer->written);
    } else if (writer->code == 0 && ARRAY_GROW(writer->memory, codec->used, NULL) == BAIZE_OK) {
        memcpy(writer->memory.items + writer->written, codec->buffer, codec->used);
    } else if (writer->code == 0) {
        writer->code = ENOMEM;
    }
    writer->written += codec->used;
    codec->used = 0;
}

static void writer_destroy(Writer *writer)
{
    if (writer != NULL) {
        (void)XXH3_freeState(writer->checksum);
        free(writer->memory.items);
        free(writer);
    }
}

/* NULL when out of memory. */
static Writer *writer_create(void)
{
    Writer *writer = calloc(1, sizeof *writer);
    if (writer == NULL || (writer->checksum = XXH3_createState()) == NULL) {
        writer_destroy(writer);
        return NULL;
    }
    writer->descriptor = -1;
    return writer;
}

/* Close it even after a failure. */
static BaizeStatus archive_open(Archive *archive, Codec *codec, CheckpointScope scope,
                                BaizeError *error)
{
    const StateOrder *order = scope.order;
    *archive = (Archive){codec, scope.world, order, scope.snapshot,
                         .buffers = snapshot_buffers(scope.world, scope.snapshot)};
    for (BufferId buffer = 0; !order->can_tear && buffer < BUFFER_COUNT; ++buffer) {
        if ((BUFFER_INFO[buffer].flags & TOPOLOGY) != 0) {
            archive->buffers.data[buffer] = NULL;
        }
    }
    TRY(ARRAY_GROW(archive->clocks, range_count(order->scenes), error));
    TRY(ARRAY_GROW(archive->particles, range_count(order->cloth_slots), error));
    for (size_t n = order->slots.count; n > 0; --n) {
        size_t slot = (size_t)order->slots.items[n - 1];
        if (range_has(order->cloth_slots, slot)) {
            archive->particles.items[slot - order->cloth_slots.first] = (uint32_t)n - 1;
        }
    }
    return BAIZE_OK;
}

static void archive_close(Archive *archive)
{
    free(archive->clocks.items);
    free(archive->particles.items);
}

static BaizeStatus code_world(const Archive *archive, History *history, BaizeError *error)
{
    code_state(archive);
    TRY(code_tears(archive, error));
    TRY(code_host_state(archive, history, error));
    return archive->codec->status != BAIZE_OK ? FAIL_MEMORY(error) : BAIZE_OK;
}

static BaizeStatus write_file(Writer *writer, CheckpointScope scope, const char *note,
                              BaizeError *error)
{
    Codec *codec = &writer->codec;
    *codec = (Codec){.real_bytes = (uint32_t)scope.snapshot->real_bytes,
                     .buffer = writer->buffer,
                     .flush = flush};
    IndexRange scenes = scope.order->scenes;
    Header header = {MAGIC,
                     CHECKPOINT_FORMAT,
                     codec->real_bytes,
                     scope.identity->hash,
                     range_count(scenes) > 1 ? scope.snapshot->frame
                                             : snapshot_scene_frames(scope.snapshot, scenes.first),
                     (uint32_t)strlen(note) + 1,
                     BAIZE_VERSION};
    (void)XXH3_64bits_reset(writer->checksum);
    code_bytes(codec, &header, sizeof header);
    code_bytes(codec, (char *)note, header.note_bytes);
    write_identity(codec, scope.identity);
    Archive archive;
    BaizeStatus status = archive_open(&archive, codec, scope, error);
    write_slivers(&archive);
    status = status == BAIZE_OK ? code_world(&archive, &(History){0}, error) : status;
    archive_close(&archive);
    TRY(status);
    if (codec->fault != NULL) {
        return FAIL(error, BAIZE_NOT_FINITE, "frame %u cannot be saved: %s", header.frame,
                    codec->fault);
    }
    codec_write_directory(codec);
    flush(codec);
    uint64_t checksum = XXH3_64bits_digest(writer->checksum);
    code_bytes(codec, &checksum, sizeof checksum);
    flush(codec);
    return BAIZE_OK;
}

static BaizeStatus replace_file(Writer *writer, CheckpointScope scope, const char *path,
                                const char *partial, const char *note, BaizeError *error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write it: a checkpoint needs a file",
                    path);
    }
    TRY(file_make_folders(path, error));
    (void)unlink(partial); /* A killed run may have left one. */
    writer->descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->descriptor < 0) {
        return file_write_failed(path, errno, error);
    }
    BaizeStatus status = write_file(writer, scope, note, error);
    int code = writer->code == 0 && fsync(writer->descriptor) != 0 ? errno : writer->code;
    code = close(writer->descriptor) != 0 && code == 0 ? errno : code;
    code = status == BAIZE_OK && code == 0 && rename(partial, path) != 0 ? errno : code;
    if (status == BAIZE_OK && code == 0) {
        return file_sync(path, error);
    }
    (void)unlink(partial);
    return status != BAIZE_OK ? status : file_write_failed(path, code, error);
}

/* The caller destroys its snapshot. */
static BaizeStatus scope_of_world(BaizeWorld *world, CheckpointScope *scope, BaizeError *error)
{
    *scope = (CheckpointScope){world, &world->order, &world->identity, NULL};
    return baize_world_snapshot(world, &scope->snapshot, error);
}

BaizeStatus baize_world_save(BaizeWorld *world, const char *path, const char *note,
                             BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(path, error);
    TRY(world_check_finite(world, error));
    CheckpointScope scope;
    TRY(scope_of_world(world, &scope, error));
    Writer *writer = writer_create();
    char *partial = text_format("%s" PARTIAL_SUFFIX, path);
    BaizeStatus status =
        writer != NULL && partial != NULL
            ? replace_file(writer, scope, path, partial, note != NULL ? note : "", error)
            : FAIL_MEMORY(error);
    baize_snapshot_destroy(scope.snapshot);
    free(partial);
    writer_destroy(writer);
    return status;
}

BaizeStatus checkpoint_encode(CheckpointScope scope, void **bytes, size_t *size, BaizeError *error)
{
    Writer *writer = writer_create();
    BaizeStatus status = writer != NULL ? write_file(writer, scope, "", error) : FAIL_MEMORY(error);
    status = status == BAIZE_OK && writer->code != 0 ? FAIL_MEMORY(error) : status;
    if (status == BAIZE_OK) {
        *bytes = writer->memory.items;
        *size = writer->memory.count;
        writer->memory.items = NULL;
    }
    writer_destroy(writer);
    return status;
}

static BaizeStatus check_magic(const Header *header, const char *path, BaizeError *error)
{
    return memcmp(header->magic, MAGIC, sizeof header->magic) == 0
               ? BAIZE_OK
               : FAIL(error, BAIZE_BAD_FILE, "%s: it is not a checkpoint of baize", path);
}

/* Checks the magic first, so that a large file of another kind is not read whole. */
static BaizeStatus read_header(const char *path, Header *header, BaizeError *error)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int code = descriptor >= 0 ? file_read_at(descriptor, header, sizeof *header, 0) : errno;
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    if (code != 0 && code != ENODATA) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read it: %s", path, strerror(code));
    }
    return check_magic(header, path, error);
}

/* Checks `data`, and fills the rest. `path` is for messages. */
static BaizeStatus parse(BaizeCheckpoint *checkpoint, const char *path, BaizeError *error)
{
    Header *header = &checkpoint->header;
    uint64_t checksum = 0;
    bool is_long_enough = checkpoint->size > sizeof *header + sizeof checksum;
    if (is_long_enough) {
        checkpoint->size -= sizeof checksum;
        memcpy(&checksum, checkpoint->data + checkpoint->size, sizeof checksum);
        memcpy(header, checkpoint->data, sizeof *header);
    }
    if (!is_long_enough || checksum != XXH3_64bits(checkpoint->data, checkpoint->size)) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is damaged: its checksum is wrong, so it has been changed "
                    "or cut short",
                    path);
    }
    header->version[sizeof header->version - 1] = '\0';
    if (header->format > CHECKPOINT_FORMAT) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is of format %u, from baize %s; this is " BAIZE_VERSION
                    ", which reads up to %d",
                    path, header->format, header->version, CHECKPOINT_FORMAT);
    }
    const char *note = checkpoint->data + sizeof *header;
    if (header->format == 0 ||
        (header->real_bytes != sizeof(float) && header->real_bytes != sizeof(double)) ||
        header->frame > INT32_MAX || header->note_bytes == 0 ||
        header->note_bytes > checkpoint->size - sizeof *header ||
        note[header->note_bytes - 1] != '\0') {
        return FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint is damaged: its head makes no sense",
                    path);
    }
    const unsigned char *bytes = (const unsigned char *)checkpoint->data;
    if (header->format > 1 &&
        !directory_read(&checkpoint->directory, bytes + sizeof *header + header->note_bytes,
                        bytes + checkpoint->size)) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: the checkpoint is damaged: its list of sections makes no sense", path);
    }
    checkpoint->info = (BaizeCheckpointInfo){header->format, header->frame, header->version,
                                             header->scene_hash, note};
    checkpoint->path = text_format("%s", path);
    return checkpoint->path != NULL ? BAIZE_OK : FAIL_MEMORY(error);
}

static BaizeStatus read_file(BaizeCheckpoint *checkpoint, const char *path, BaizeError *error)
{
    TRY(read_header(path, &checkpoint->header, error));
    TRY(file_read_under(path, MAX_MEBIBYTES, &checkpoint->data, &checkpoint->size, error));
    return parse(checkpoint, path, error);
}

static BaizeStatus read_bytes(BaizeCheckpoint *checkpoint, const void *bytes, size_t size,
                              BaizeError *error)
{
    const char *name = "the saved state";
    Header *header = &checkpoint->header;
    memcpy(header, bytes, size < sizeof *header ? size : sizeof *header);
    TRY(check_magic(header, name, error));
    checkpoint->data = malloc(size);
    if (checkpoint->data == NULL) {
        return FAIL_MEMORY(error);
    }
    memcpy(checkpoint->data, bytes, size);
    checkpoint->size = size;
    return parse(checkpoint, name, error);
}

/* Gives a checkpoint to the caller, or closes it if reading it failed. */
static BaizeStatus hand_over(BaizeCheckpoint *made, BaizeStatus status,
                             BaizeCheckpoint **checkpoint)
{
    if (status == BAIZE_OK) {
        *checkpoint = made;
    } else {
        baize_checkpoint_close(made);
    }
    return status;
}

BaizeStatus baize_checkpoint_open(const char *path, BaizeCheckpoint **checkpoint, BaizeError *error)
{
    REQUIRE(checkpoint, error);
    *checkpoint = NULL;
    REQUIRE(path, error);
    BaizeCheckpoint *made = calloc(1, sizeof *made);
    return made != NULL ? hand_over(made, read_file(made, path, error), checkpoint)
                        : FAIL_MEMORY(error);
}

BaizeStatus baize_checkpoint_read(const void *bytes, size_t size, BaizeCheckpoint **checkpoint,
                                  BaizeError *error)
{
    REQUIRE(checkpoint, error);
    *checkpoint = NULL;
    REQUIRE(bytes, error);
    BaizeCheckpoint *made = calloc(1, sizeof *made);
    return made != NULL ? hand_over(made, read_bytes(made, bytes, size, error), checkpoint)
                        : FAIL_MEMORY(error);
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
    return check_identity(&checkpoint->directory, checkpoint->header.scene_hash, identity,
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
    TRY(scene_require_unheld(scene, error));
    scene->keeps_slivers = read_slivers(&checkpoint->directory) == 0;
    for (size_t c = 0; !fits && c < scene->cloths.count; ++c) {
        SceneCloth *cloth = scene->cloths.items[c];
        TRY(scene_splits_are_closed(cloth)
                ? scene_splits_open(scene, cloth, "the checkpoint has it so", error)
                : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Reads into the archive's snapshot, and converts it to the world's substeps and masses. */
static BaizeStatus read_state(const Archive *archive, const BaizeCheckpoint *checkpoint,
                              bool is_retuned, History *history, BaizeError *error)
{
    Codec *codec = archive->codec;
    TRY(check_slivers(archive, checkpoint->path, error));
    IndexRange scenes = archive->order->scenes;
    for (size_t s = scenes.first; s < scenes.end; ++s) {
        snapshot_set_scene_frames(archive->snapshot, s, checkpoint->header.frame);
    }
    archive->snapshot->preroll_frames = archive->snapshot->substep = 0;
    double *masses = calloc(range_count(archive->order->cloths) + 1, sizeof *masses);
    if (masses == NULL) {
        return FAIL_MEMORY(error);
    }
    masses_measure(archive, masses);
    if (checkpoint->header.format == 1) {
        split_format_1(archive);
    }
    BaizeStatus status = code_world(archive, history, error);
    if (status == BAIZE_OK && codec_is_ok(codec)) {
        masses_rescale(archive, is_retuned ? masses : NULL);
        convert_substeps(archive);
    }
    free(masses);
    TRY(status);
    return codec_is_ok(codec)
               ? BAIZE_OK
               : FAIL(error, BAIZE_BAD_FILE, "%s: the checkpoint does not fit the scene: %s",
                      checkpoint->path, codec->fault);
}

BaizeStatus checkpoint_decode(const BaizeCheckpoint *checkpoint, CheckpointScope scope,
                              History *history, BaizeError *error)
{
    TRY(check_scenes(checkpoint, scope.identity, error));
    const Header *header = &checkpoint->header;
    const unsigned char *bytes = (const unsigned char *)checkpoint->data;
    Codec codec = {.is_reading = true,
                   .real_bytes = header->real_bytes,
                   .directory = checkpoint->directory,
                   .at = bytes + sizeof *header + header->note_bytes,
                   .end = bytes + checkpoint->size};
    Archive archive;
    BaizeStatus status = archive_open(&archive, &codec, scope, error);
    bool is_retuned = header->scene_hash != scope.identity->hash;
    status =
        status == BAIZE_OK ? read_state(&archive, checkpoint, is_retuned, history, error) : status;
    archive_close(&archive);
    return status;
}

static BaizeStatus resume(CheckpointScope scope, const BaizeCheckpoint *checkpoint,
                          History *history, BaizeError *error)
{
    TRY(checkpoint_decode(checkpoint, scope, history, error));
    TRY(baize_world_restore(scope.world, scope.snapshot, error));
    return history_restore(scope.world, scope.order->scenes, history, error);
}

BaizeStatus baize_world_resume(BaizeWorld *world, const BaizeCheckpoint *checkpoint,
                               BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(checkpoint, error);
    if (world->info.frame + world->info.substep > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "only a world that has not been stepped can resume; make a new one");
    }
    CheckpointScope scope;
    TRY(scope_of_world(world, &scope, error));
    History history = {0};
    BaizeStatus status = resume(scope, checkpoint, &history, error);
    baize_snapshot_destroy(scope.snapshot);
    text_list_free(&history.warnings);
    return status;
}
