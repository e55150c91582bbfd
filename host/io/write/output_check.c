/* What can be known about a run's outputs before any of them is touched. */
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/file_place.h"
#include "base/text.h"
#include "io/write/formats.h"
#include "io/write/sequence.h"
#include "io/write/writer.h"

/* Only this many of a writer's files are checked individually, which takes about a second. The rest
 * count only for their size. */
#define MAX_FILES_SEEN 100000

typedef enum Use {
    USE_SCENE_INPUT,
    USE_INPUT,
    USE_OUTPUT,
    USE_PARTIAL, /* An output is written there, and then renamed. */
    USE_STALE,   /* It is deleted, as a frame of an earlier run. */
} Use;

/* A file that the run reads or writes. */
typedef struct FileUse {
    FilePlace place;
    const char *name; /* As the caller gave it. */
    size_t order;
    Use use;
} FileUse;

typedef struct Disk {
    uint64_t device;
    DiskSpace space;
    const char *name;  /* Of the largest output on it. */
    uint64_t largest;  /* That output's size. */
    double needed;     /* A double, because it can pass 2^64. */
    uint64_t replaced; /* Held by files that the run writes over. */
} Disk;

typedef struct Check {
    ARRAY(FileUse) uses;
    ARRAY(Disk) disks;
    BaizeError *error;
} Check;

/* Appends a use of the file at `path`, and checks that an output can be written. */
static BaizeStatus add_use(Check *check, const char *path, const char *name, Use use)
{
    FileUse file_use = {.name = name, .order = check->uses.count, .use = use};
    TRY(ARRAY_PUSH(check->uses, file_use, check->error));
    FilePlace *place = &ARRAY_LAST(check->uses).place;
    TRY(file_place_find(path, place, check->error));
    return use < USE_OUTPUT || place->denied == 0
               ? BAIZE_OK
               : file_write_failed(path, place->denied, check->error);
}

static BaizeStatus add_partial(Check *check, const char *path, const char *name)
{
    return add_use(check, sink_partial_path(path).text, name, USE_PARTIAL);
}

static BaizeStatus find_disk(Check *check, const char *path, uint64_t device, Disk **disk)
{
    for (size_t i = 0; i < check->disks.count; ++i) {
        if (check->disks.items[i].device == device) {
            *disk = &check->disks.items[i];
            return BAIZE_OK;
        }
    }
    Disk fresh = {.device = device, .space = file_disk_space(path)};
    TRY(ARRAY_PUSH(check->disks, fresh, check->error));
    *disk = &ARRAY_LAST(check->disks);
    return BAIZE_OK;
}

/* `copies` is the number of files that this one stands for, itself included. */
static BaizeStatus add_frame_file(Check *check, const BaizeWriter *writer, const Sink *sink,
                                  uint32_t file, uint32_t copies)
{
    PathText path = sink_path(sink, file);
    TRY(add_use(check, path.text, writer->pattern, USE_OUTPUT));
    const FilePlace *place = &ARRAY_LAST(check->uses).place;
    if (place->kind == PLACE_PIPE || (place->kind == PLACE_DEVICE && sink->format->is_sequence)) {
        return FAIL(check->error, BAIZE_WRITE_FAILED,
                    "%s: cannot write it: frames need a file, not a pipe or a device", path.text);
    }
    if (place->kind == PLACE_DEVICE) {
        return BAIZE_OK;
    }
    Disk *disk = NULL;
    TRY(find_disk(check, path.text, place->device, &disk));
    double block = (double)disk->space.block_bytes;
    disk->needed +=
        copies * block * ceil(((double)sink->file_bytes + (double)sink->spare_bytes) / block);
    disk->replaced += place->used_bytes;
    uint64_t bytes = baize_writer_bytes(writer);
    if (disk->name == NULL || bytes > disk->largest) {
        disk->name = writer->pattern;
        disk->largest = bytes;
    }
    bool is_renamed = sink->format->is_sequence || sink->format == &usd_format;
    return is_renamed ? add_partial(check, path.text, writer->pattern) : BAIZE_OK;
}

static BaizeStatus add_stale(Check *check, const Sink *sink, StaleFile file)
{
    PathText path = sink_frame_path(sink, file.frame);
    if (file.is_foreign) {
        return FAIL(check->error, BAIZE_INVALID_ARGUMENT,
                    "%s: it would play as a frame of %s, and baize did not write it; move it, or "
                    "write somewhere else",
                    path.text, sink->pattern);
    }
    TRY(file.is_partial ? add_partial(check, path.text, sink->pattern)
                        : add_use(check, path.text, sink->pattern, USE_STALE));
    const FilePlace *place = &ARRAY_LAST(check->uses).place;
    Disk *disk = NULL;
    TRY(find_disk(check, path.text, place->device, &disk));
    disk->replaced += place->used_bytes;
    return BAIZE_OK;
}

/* Of a sequence, these are the files that will be written or deleted. */
static BaizeStatus add_sink(Check *check, const BaizeWriter *writer, const Sink *sink)
{
    if (!sink->format->is_sequence) {
        return add_frame_file(check, writer, sink, 0, 1);
    }
    uint32_t count = sink->end_sample - sink->first_sample;
    uint32_t limit = (uint32_t)(MAX_FILES_SEEN / writer->sinks.count) + 1;
    uint32_t seen = count < limit ? count : limit;
    for (uint32_t i = 0; i < seen; ++i) {
        uint32_t copies = i + 1 < seen ? 1 : count - i;
        TRY(add_frame_file(check, writer, sink, sink->first_sample + i, copies));
    }
    const Sequence *sequence = sink->state;
    for (size_t i = 0; i < sequence->stale.count; ++i) {
        StaleFile file = sequence->stale.items[i];
        uint32_t sample = file.frame / sink->every;
        bool is_seen = file.frame % sink->every == 0 && sample >= sink->first_sample &&
                       sample < sink->first_sample + seen;
        TRY(is_seen ? BAIZE_OK : add_stale(check, sink, file));
    }
    return BAIZE_OK;
}

static int compare_uses(const void *a, const void *b)
{
    const FileUse *left = a;
    const FileUse *right = b;
    int order = file_place_compare(&left->place, &right->place);
    return order != 0 ? order : (left->order > right->order) - (left->order < right->order);
}

static BaizeStatus fail_to_share(const FileUse *first, const FileUse *second, BaizeError *error)
{
    const char *suffixes[2] = {first->use == USE_PARTIAL ? PARTIAL_SUFFIX : "",
                               second->use == USE_PARTIAL ? PARTIAL_SUFFIX : ""};
    if (first->use >= USE_OUTPUT) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "%s%s and %s%s would write to the same file; give each output its own path",
                    first->name, suffixes[0], second->name, suffixes[1]);
    }
    return FAIL(error, BAIZE_INVALID_ARGUMENT,
                "%s: it would %s %s, an input%s%s; write somewhere else", second->name,
                second->use == USE_STALE ? "delete" : "overwrite", first->name,
                first->use == USE_SCENE_INPUT ? " of the scene" : "",
                second->use == USE_PARTIAL ? ", since it is first written with " PARTIAL_SUFFIX
                                             " after its name"
                                           : "");
}

static BaizeStatus check_overlaps(Check *check)
{
    if (check->uses.count == 0) {
        return BAIZE_OK;
    }
    qsort(check->uses.items, check->uses.count, sizeof(FileUse), compare_uses);
    for (size_t i = 1; i < check->uses.count; ++i) {
        /* Inputs were added first, so they sort before outputs to the same file. */
        const FileUse *first = &check->uses.items[i - 1];
        const FileUse *second = &check->uses.items[i];
        bool is_stored = first->place.kind == PLACE_FILE || first->place.kind == PLACE_NEW;
        if (second->use >= USE_OUTPUT && is_stored &&
            file_place_covers(&first->place, &second->place)) {
            return fail_to_share(first, second, check->error);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus check_space(const Check *check)
{
    for (size_t i = 0; i < check->disks.count; ++i) {
        const Disk *disk = &check->disks.items[i];
        if (disk->space.free_bytes == UINT64_MAX) {
            continue;
        }
        uint64_t available = disk->space.free_bytes + disk->replaced;
        if (disk->needed > (double)available) {
            uint64_t needed = disk->needed < 0x1p64 ? (uint64_t)disk->needed : UINT64_MAX;
            return FAIL(check->error, BAIZE_WRITE_FAILED,
                        "%s: the output will not fit: it needs %s, and the disk has %s of free "
                        "space; write fewer frames, or to another disk",
                        disk->name, text_bytes(needed).text, text_bytes(available).text);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_output(Check *check, const char *path)
{
    if (path == NULL) {
        return BAIZE_OK;
    }
    return path[0] != '\0'
               ? add_use(check, path, path, USE_OUTPUT)
               : FAIL(check->error, BAIZE_INVALID_ARGUMENT, "an output's path is empty");
}

static BaizeStatus run_check(Check *check, const BaizeFilesDef *files)
{
    const char *input = NULL;
    for (uint32_t i = 0;
         files->scene != NULL && (input = baize_scene_input(files->scene, i)) != NULL; ++i) {
        TRY(add_use(check, input, input, USE_SCENE_INPUT));
    }
    for (size_t i = 0; files->inputs != NULL && i < files->input_count; ++i) {
        input = files->inputs[i];
        TRY(input != NULL ? add_use(check, input, input, USE_INPUT) : BAIZE_OK);
    }
    for (size_t i = 0; files->writers != NULL && i < files->writer_count; ++i) {
        const BaizeWriter *writer = files->writers[i];
        for (size_t k = 0; k < writer->sinks.count; ++k) {
            TRY(add_sink(check, writer, &writer->sinks.items[k]));
        }
    }
    for (size_t i = 0; files->outputs != NULL && i < files->output_count; ++i) {
        TRY(add_output(check, files->outputs[i]));
    }
    if (files->checkpoint != NULL) {
        TRY(add_output(check, files->checkpoint));
        TRY(add_partial(check, files->checkpoint, files->checkpoint));
    }
    TRY(check_overlaps(check));
    return check_space(check);
}

BaizeStatus baize_files_check(const BaizeFilesDef *def, BaizeError *error)
{
    BaizeFilesDef files = BAIZE_FILES_DEF_INIT;
    TRY(def_adopt(&files, def, "BaizeFilesDef", error));
    Check check = {.error = error};
    BaizeStatus status = run_check(&check, &files);
    for (size_t i = 0; i < check.uses.count; ++i) {
        free(check.uses.items[i].place.missing);
    }
    free(check.uses.items);
    free(check.disks.items);
    return status;
}

BaizeStatus baize_outputs_check(const BaizeScene *scene, BaizeWriter *const *writers,
                                size_t writer_count, const char *const *other_paths,
                                size_t other_count, BaizeError *error)
{
    if (scene == NULL || (writers == NULL && writer_count > 0) ||
        (other_paths == NULL && other_count > 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_outputs_check: an argument is NULL");
    }
    const BaizeFilesDef files = {.size = sizeof files,
                                 .scene = scene,
                                 .writers = writers,
                                 .writer_count = writer_count,
                                 .outputs = other_paths,
                                 .output_count = other_count};
    return baize_files_check(&files, error);
}
