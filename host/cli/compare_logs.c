/* Comparing two hash logs, which may come from different machines. */
#include <string.h>

#include "compare.h"
#include "hash_log.h"
#include "phrase.h"
#include "status.h"

typedef struct Mismatch {
    bool found;
    uint32_t frame;
    uint64_t hashes[2];
} Mismatch;

/* Logs that could never be equal are refused, so that "different" always means something. */
static BaizeStatus check_comparable(const HashLogReader *a, const HashLogReader *b,
                                    BaizeError *error)
{
    if (strcmp(a->header.scene, b->header.scene) != 0) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s and %s are of different scenes (%s and %s); run both from the same files, "
                    "with the same --set",
                    a->path, b->path, a->header.scene, b->header.scene);
    }
    if (strcmp(a->header.precision, b->header.precision) != 0) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s is in %s and %s is in %s, so their hashes cannot agree; compare .npy "
                    "files with --tolerance",
                    a->path, a->header.precision, b->path, b->header.precision);
    }
    if (a->ended || b->ended) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: holds no frames", a->ended ? a->path : b->path);
    }
    return BAIZE_OK;
}

/* Reads both logs to their ends, to learn their lengths and that they are sound. */
static BaizeStatus find_mismatch(HashLogReader logs[2], Mismatch *mismatch, BaizeError *error)
{
    for (uint32_t frame = 0; !logs[0].ended || !logs[1].ended; ++frame) {
        bool in_both = !logs[0].ended && !logs[1].ended;
        uint64_t hashes[2] = {0};
        for (int side = 0; side < 2; ++side) {
            if (!logs[side].ended) {
                TRY(hash_log_next(&logs[side], &hashes[side], error));
            }
        }
        if (in_both && hashes[0] != hashes[1] && !mismatch->found) {
            *mismatch = (Mismatch){.found = true, .frame = frame, .hashes = {hashes[0], hashes[1]}};
        }
    }
    return BAIZE_OK;
}

static void print_logs(const HashLogReader logs[2])
{
    for (int side = 0; side < 2; ++side) {
        const HashLogHeader *header = &logs[side].header;
        printf("%c: %s, frames 0 to %u, from baize %s\n   %s on %s (%s)\n", "ab"[side],
               logs[side].path, logs[side].frame_count - 1, header->version, header->backend,
               header->device, header->driver);
    }
    for (int side = 0; side < 2; ++side) {
        if (logs[side].cut) {
            status_warn("%s: the last line is cut short, and was left out", logs[side].path);
        }
    }
}

static void print_verdict(const HashLogReader logs[2], const Mismatch *mismatch)
{
    if (mismatch->found) {
        printf("\nDifferent at frame %u: the state hash is %s in a and %s in b.\n", mismatch->frame,
               phrase_hash(mismatch->hashes[0]).text, phrase_hash(mismatch->hashes[1]).text);
        return;
    }
    int longer = logs[1].frame_count > logs[0].frame_count;
    uint32_t shared = logs[!longer].frame_count;
    printf("\nEqual: the same bits in frames 0 to %u.\n", shared - 1);
    if (logs[longer].frame_count > shared) {
        printf("Not checked: frames %u to %u, which only %s has.\n", shared,
               logs[longer].frame_count - 1, logs[longer].path);
    }
}

static BaizeStatus compare_readers(HashLogReader logs[2], const char *const paths[2],
                                   bool *different, BaizeError *error)
{
    TRY(hash_log_open(&logs[0], paths[0], error));
    TRY(hash_log_open(&logs[1], paths[1], error));
    /* Before any refusal, since a new release may also hash the same scene differently. */
    if (strcmp(logs[0].header.version, logs[1].header.version) != 0) {
        status_warn("the logs are from different versions, %s and %s; equal bits are promised "
                    "only within one",
                    logs[0].header.version, logs[1].header.version);
    }
    TRY(check_comparable(&logs[0], &logs[1], error));
    Mismatch mismatch = {0};
    TRY(find_mismatch(logs, &mismatch, error));
    print_logs(logs);
    print_verdict(logs, &mismatch);
    *different = mismatch.found;
    return BAIZE_OK;
}

BaizeStatus compare_logs(const char *const paths[2], bool *different, BaizeError *error)
{
    HashLogReader logs[2] = {0};
    BaizeStatus status = compare_readers(logs, paths, different, error);
    hash_log_close(&logs[0]);
    hash_log_close(&logs[1]);
    return status;
}
