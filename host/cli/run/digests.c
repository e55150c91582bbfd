#include "cli/run/digests.h"

#include <string.h>

#include "base/error.h"
#include "cli/common/output/format.h"

static bool is_listed(const json_t *digests, uint64_t digest)
{
    ShortText wanted = format_hash(digest);
    for (size_t i = 0; i < json_array_size(digests); ++i) {
        const char *text = json_string_value(json_array_get(digests, i));
        if (text && strcmp(text, wanted.text) == 0) {
            return true;
        }
    }
    return false;
}

static BaizeStatus add(json_t *digests, uint64_t digest, BaizeError *error)
{
    if (digest == 0 || is_listed(digests, digest)) {
        return BAIZE_OK;
    }
    return json_array_append_new(digests, json_string(format_hash(digest).text)) == 0
               ? BAIZE_OK
               : FAIL_MEMORY(error);
}

/* Of the last frame that the cloth's files keep, up to `frame`. */
static BaizeStatus digest_cloth(const Recorder *recorder, size_t output, uint32_t frame,
                                uint64_t *digest, BaizeError *error)
{
    return baize_writer_digest(recorder->writers[output], frame - frame % recorder->every, digest,
                               error);
}

BaizeStatus digests_add(json_t *digests, Recorder *recorder, uint32_t frame, BaizeError *error)
{
    for (size_t i = 0; i < recorder->cloth_paths.count; ++i) {
        uint64_t digest = 0;
        TRY(digest_cloth(recorder, i, frame, &digest, error));
        TRY(add(digests, digest, error));
    }
    for (FrameLog *log = recorder->logs; log < recorder->logs + LOG_KINDS; ++log) {
        TRY(frame_log_digest(log, frame, error));
        TRY(add(digests, log->digest.hash, error));
    }
    return BAIZE_OK;
}

static BaizeStatus refuse(const char *path, BaizeError *error)
{
    return FAIL(error, BAIZE_BAD_FILE,
                "%s: cannot be continued: it is not as it was when the checkpoint was saved, so it "
                "is of another run or has been changed; give another path",
                path);
}

static BaizeStatus check_cloth(const json_t *digests, Recorder *recorder, size_t output,
                               BaizeError *error)
{
    uint32_t frame = recorder->first_frame;
    uint64_t digest = 0;
    TRY(digest_cloth(recorder, output, frame, &digest, error));
    if (is_listed(digests, digest)) {
        return recorder_keep_first_frame(recorder, output, error);
    }
    TRY(digest_cloth(recorder, output, frame > 0 ? frame - 1 : 0, &digest, error));
    return digest == 0 ? BAIZE_OK : refuse(recorder->cloth_paths.items[output], error);
}

static BaizeStatus check_log(const json_t *digests, FrameLog *log, uint32_t frame,
                             BaizeError *error)
{
    TRY(frame_log_digest(log, frame > 0 ? frame - 1 : 0, error));
    bool has_earlier_frames = log->digest.hash != 0;
    TRY(frame_log_digest(log, frame, error));
    if (is_listed(digests, log->digest.hash)) {
        frame_log_keep_digested(log);
        return BAIZE_OK;
    }
    return has_earlier_frames || log->kept_bytes > 0 ? refuse(log->path, error) : BAIZE_OK;
}

BaizeStatus digests_check(const json_t *digests, Recorder *recorder, BaizeError *error)
{
    for (size_t i = 0; i < recorder->cloth_paths.count; ++i) {
        TRY(check_cloth(digests, recorder, i, error));
    }
    for (int kind = 0; kind < LOG_KINDS; ++kind) {
        TRY(check_log(digests, &recorder->logs[kind], recorder->first_frame, error));
    }
    return BAIZE_OK;
}
