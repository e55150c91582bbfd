/* What can be known about a run's outputs before any of them is touched. */
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/file_place.h"
#include "base/text.h"
#include "io/writer.h"

/* Of each writer's files, this many are looked at one by one; the rest count only for their size.
 * It keeps the check to about a second. */
#define MAX_FILES_SEEN 100000

/* A file that the run reads or writes. */
typedef struct Claim {
    FilePlace place;
    const char *name; /* As the caller gave it. */
    size_t order;
    bool is_input;
} Claim;

typedef struct Disk {
    uint64_t device;
    DiskSpace space;
    const char *name;  /* Of the largest output on it. */
    uint64_t largest;  /* That output's size. */
    double needed;     /* A double, because it can pass 2^64. */
    uint64_t replaced; /* Held by files that the run writes over. */
} Disk;

typedef struct Check {
    ARRAY(Claim) claims;
    ARRAY(Disk) disks;
    BaizeError *error;
} Check;

/* Finds the path's place, as the last claim. */
static BaizeStatus add_claim(Check *check, const char *path, const char *name, bool is_input)
{
    Claim claim = {.name = name, .order = check->claims.count, .is_input = is_input};
    TRY(ARRAY_PUSH(check->claims, claim, check->error));
    FilePlace *place = &ARRAY_LAST(check->claims).place;
    TRY(file_place_find(path, place, check->error));
    return is_input || place->denied == 0 ? BAIZE_OK
                                          : file_write_failed(path, place->denied, check->error);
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
    TRY(add_claim(check, path.text, writer->pattern, false));
    const FilePlace *place = &ARRAY_LAST(check->claims).place;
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
    return BAIZE_OK;
}

/* Of a sequence, these are the files that will be written or deleted. */
static BaizeStatus add_sink(Check *check, const BaizeWriter *writer, const Sink *sink)
{
    if (!sink->format->is_sequence) {
        return add_frame_file(check, writer, sink, 0, 1);
    }
    uint32_t count = sink->end_sample - sink->first_sample;
    uint32_t share = (uint32_t)(MAX_FILES_SEEN / writer->sinks.count) + 1;
    uint32_t seen = count < share ? count : share;
    for (uint32_t i = 0; i < seen; ++i) {
        uint32_t copies = i + 1 < seen ? 1 : count - i;
        TRY(add_frame_file(check, writer, sink, sink->first_sample + i, copies));
    }
    for (uint32_t file = sink->first_sample + seen; file < sink->end_stale; ++file) {
        TRY(add_frame_file(check, writer, sink, file, 0));
    }
    return BAIZE_OK;
}

static int compare_claims(const void *a, const void *b)
{
    const Claim *left = a;
    const Claim *right = b;
    int order = file_place_compare(&left->place, &right->place);
    return order != 0 ? order : (left->order > right->order) - (left->order < right->order);
}

static BaizeStatus check_overlaps(Check *check)
{
    if (check->claims.count == 0) {
        return BAIZE_OK;
    }
    qsort(check->claims.items, check->claims.count, sizeof(Claim), compare_claims);
    for (size_t i = 1; i < check->claims.count; ++i) {
        /* Inputs were claimed first, so among equals they come first. */
        const Claim *first = &check->claims.items[i - 1];
        const Claim *second = &check->claims.items[i];
        bool is_stored = first->place.kind == PLACE_FILE || first->place.kind == PLACE_NEW;
        if (second->is_input || !is_stored || !file_place_covers(&first->place, &second->place)) {
            continue;
        }
        if (first->is_input) {
            return FAIL(check->error, BAIZE_INVALID_ARGUMENT,
                        "%s: it would overwrite %s, an input of the scene; write somewhere else",
                        second->name, first->name);
        }
        return FAIL(check->error, BAIZE_INVALID_ARGUMENT,
                    "%s and %s would write to the same file; give each output its own path",
                    first->name, second->name);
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
        uint64_t room = disk->space.free_bytes + disk->replaced;
        if (disk->needed > (double)room) {
            uint64_t needed = disk->needed < 0x1p64 ? (uint64_t)disk->needed : UINT64_MAX;
            return FAIL(check->error, BAIZE_WRITE_FAILED,
                        "%s: the output will not fit: it needs %s, and the disk has %s of free "
                        "space; write fewer frames, or to another disk",
                        disk->name, text_bytes(needed).text, text_bytes(room).text);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus run_check(Check *check, const BaizeScene *scene, BaizeWriter *const *writers,
                             size_t writer_count, const char *const *other_paths,
                             size_t other_count)
{
    const char *input = NULL;
    for (uint32_t i = 0; (input = baize_scene_input(scene, i)) != NULL; ++i) {
        TRY(add_claim(check, input, input, true));
    }
    for (size_t i = 0; i < writer_count; ++i) {
        for (size_t k = 0; k < writers[i]->sinks.count; ++k) {
            TRY(add_sink(check, writers[i], &writers[i]->sinks.items[k]));
        }
    }
    for (size_t i = 0; i < other_count; ++i) {
        if (other_paths[i] == NULL) {
            continue;
        }
        if (other_paths[i][0] == '\0') {
            return FAIL(check->error, BAIZE_INVALID_ARGUMENT, "an output's path is empty");
        }
        TRY(add_claim(check, other_paths[i], other_paths[i], false));
    }
    TRY(check_overlaps(check));
    return check_space(check);
}

BaizeStatus baize_outputs_check(const BaizeScene *scene, BaizeWriter *const *writers,
                                size_t writer_count, const char *const *other_paths,
                                size_t other_count, BaizeError *error)
{
    if (scene == NULL || (writers == NULL && writer_count > 0) ||
        (other_paths == NULL && other_count > 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_outputs_check: an argument is NULL");
    }
    Check check = {.error = error};
    BaizeStatus status = run_check(&check, scene, writers, writer_count, other_paths, other_count);
    for (size_t i = 0; i < check.claims.count; ++i) {
        free(check.claims.items[i].place.missing);
    }
    free(check.claims.items);
    free(check.disks.items);
    return status;
}
