/* Comparing two hash logs, which may come from different machines. */
#include <string.h>

#include "cli/common/output/format.h"
#include "cli/common/output/hash_log.h"
#include "cli/common/status.h"
#include "cli/compare/modes.h"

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
    while (!logs[0].ended || !logs[1].ended) {
        int behind = logs[0].ended || (!logs[1].ended && logs[1].next_frame < logs[0].next_frame);
        uint32_t frame = logs[behind].next_frame;
        bool in_both = !logs[!behind].ended && logs[!behind].next_frame == frame;
        uint64_t hashes[2] = {0};
        TRY(hash_log_next(&logs[behind], &hashes[behind], error));
        if (in_both) {
            TRY(hash_log_next(&logs[!behind], &hashes[!behind], error));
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
        printf("%c: %s, frames %u to %u, from baize %s\n   %s on %s (%s)\n", "ab"[side],
               logs[side].path, logs[side].first_frame, logs[side].next_frame - 1, header->version,
               header->backend, header->device, header->driver);
    }
    for (int side = 0; side < 2; ++side) {
        if (logs[side].cut) {
            status_warn("%s: the last line is cut short, and was left out", logs[side].path);
        }
    }
}

static void print_unchecked(const HashLogReader *log, uint32_t first, uint32_t end)
{
    if (first < end) {
        printf("Not checked: frames %u to %u, which only %s has.\n", first, end - 1, log->path);
    }
}

static void print_verdict(const HashLogReader logs[2], const Mismatch *mismatch)
{
    if (mismatch->found) {
        printf("\nDifferent at frame %u: the state hash is %s in a and %s in b.\n", mismatch->frame,
               format_hash(mismatch->hashes[0]).text, format_hash(mismatch->hashes[1]).text);
        return;
    }
    int later = logs[1].first_frame > logs[0].first_frame;
    int longer = logs[1].next_frame > logs[0].next_frame;
    uint32_t first = logs[later].first_frame;
    uint32_t end = logs[!longer].next_frame;
    printf("\nEqual: the same bits in frames %u to %u.\n", first, end - 1);
    print_unchecked(&logs[!later], logs[!later].first_frame, first);
    print_unchecked(&logs[longer], end, logs[longer].next_frame);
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
    if (logs[0].next_frame <= logs[1].first_frame || logs[1].next_frame <= logs[0].first_frame) {
        return FAIL(error, BAIZE_BAD_FILE, "%s and %s have no frame in common", paths[0], paths[1]);
    }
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
