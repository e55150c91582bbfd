#include "io/write/sequence.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "baize/output.h"
#include "base/file.h"

static bool has_file(const Sink *sink, uint32_t sample)
{
    return access(sink_path(sink, sample).text, F_OK) == 0;
}

static BaizeStatus check_shape(const Sink *sink, const char *path, VertexCounter *count_vertices,
                               bool can_tear, BaizeError *error)
{
    FILE *in = fopen(path, "re");
    if (in == NULL) {
        return sink_refuse(sink, path, error, "%s", strerror(errno));
    }
    int64_t count = count_vertices(in);
    (void)fclose(in);
    if (count < 0) {
        return sink_refuse(sink, path, error, "it is not a frame as baize writes them");
    }
    if (count < sink->vertex_count || (count > sink->vertex_count && !can_tear)) {
        return sink_refuse(sink, path, error, "it has %" PRId64 " vertices, and the run has %u",
                           count, sink->vertex_count);
    }
    return BAIZE_OK;
}

static BaizeStatus check_earlier(const Sink *sink, VertexCounter *count_vertices, bool can_tear,
                                 BaizeError *error)
{
    uint32_t first = sink->first_sample;
    bool has_begun = false;
    for (uint32_t sample = 0; sample < first; ++sample) {
        bool is_there = has_file(sink, sample);
        if (has_begun && !is_there) {
            return sink_check_end(sink, sink->pattern, sample, error);
        }
        has_begun = is_there;
    }
    return has_begun
               ? check_shape(sink, sink_path(sink, first - 1).text, count_vertices, can_tear, error)
               : BAIZE_OK;
}

/* A scene with no cloth gives empty files. */
static bool has_signature(const char *path, const char *signature)
{
    char head[1024];
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    ssize_t size = pread(descriptor, head, sizeof head - 1, 0);
    (void)close(descriptor);
    /* As ASCII, which every locale can match. */
    for (ssize_t i = 0; i < size; ++i) {
        head[i] &= 0x7F;
    }
    head[size > 0 ? size : 0] = '\0';
    return size == 0 || fnmatch(signature, head, 0) == 0;
}

typedef struct Survey {
    const Sink *sink;
    const char *signature; /* NULL for partial files */
} Survey;

static BaizeStatus note_file(const char *path, uint32_t frame, void *context, BaizeError *error)
{
    const Survey *survey = context;
    const Sink *sink = survey->sink;
    StaleFile file = {.frame = frame, .is_partial = survey->signature == NULL};
    bool is_sample = frame % sink->every == 0 && frame / sink->every < sink->end_sample;
    bool is_kept = !file.is_partial && is_sample && frame / sink->every < sink->first_sample;
    /* A new sequence is trimmed while it writes frame 0, which replaces those files itself. */
    if (is_kept || (frame == 0 && sink->first_sample == 0)) {
        return BAIZE_OK;
    }
    file.is_foreign = !file.is_partial && !is_sample && !has_signature(path, survey->signature);
    return ARRAY_PUSH(((Sequence *)sink->state)->stale, file, error);
}

static int compare_stale(const void *a, const void *b)
{
    uint32_t left = ((const StaleFile *)a)->frame;
    uint32_t right = ((const StaleFile *)b)->frame;
    return (left > right) - (left < right);
}

BaizeStatus sequence_begin(Sink *sink, VertexCounter *count_vertices, const char *signature,
                           bool can_tear, BaizeError *error)
{
    Sequence *sequence = sink->state;
    *sequence = (Sequence){.end_synced = sink->first_sample, .end_written = sink->first_sample};
    TRY(check_earlier(sink, count_vertices, can_tear, error));
    TRY(baize_path_visit(".", sink->pattern, sink->name, note_file, &(Survey){sink, signature},
                         error));
    TRY(baize_path_visit(".", sink_partial_path(sink->pattern).text, sink->name, note_file,
                         &(Survey){sink, NULL}, error));
    if (sequence->stale.count > 0) {
        qsort(sequence->stale.items, sequence->stale.count, sizeof(StaleFile), compare_stale);
    }
    return BAIZE_OK;
}

BaizeStatus sequence_trim(Sink *sink, BaizeError *error)
{
    Sequence *sequence = sink->state;
    /* From the last, so that a kill leaves a sequence with no gap. */
    for (; sequence->stale.count > 0; --sequence->stale.count) {
        StaleFile file = ARRAY_LAST(sequence->stale);
        PathText whole = sink_frame_path(sink, file.frame);
        PartialPath partial = sink_partial_path(whole.text);
        const char *path = file.is_partial ? partial.text : whole.text;
        if (!file.is_foreign && unlink(path) != 0 && errno != ENOENT) {
            return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot delete it: %s", path,
                        strerror(errno));
        }
    }
    return BAIZE_OK;
}

/* Returns 0 or an errno value. */
static int write_file(const Sink *sink, const Sample *sample, FramePrinter *print, const char *path)
{
    (void)unlink(path); /* A killed run may have left one. */
    FILE *out = fopen(path, "wxe");
    if (out == NULL) {
        return errno;
    }
    char buffer[1 << 16];
    (void)setvbuf(out, buffer, _IOFBF, sizeof buffer);
    print(sink, sample, out);
    int code = ferror(out) != 0 ? errno : 0;
    return fclose(out) != 0 ? errno : code;
}

BaizeStatus sequence_write(Sink *sink, const Sample *sample, FramePrinter *print, BaizeError *error)
{
    PathText path = sink_path(sink, sample->index);
    TRY(file_make_folders(path.text, error));
    PartialPath partial = sink_partial_path(path.text);
    int code = write_file(sink, sample, print, partial.text);
    /* An earlier run's frames go only once there is a new one to take their place. */
    BaizeStatus status =
        code == 0 ? sequence_trim(sink, error) : file_write_failed(path.text, code, error);
    if (status == BAIZE_OK && rename(partial.text, path.text) != 0) {
        status = file_write_failed(path.text, errno, error);
    }
    if (status != BAIZE_OK) {
        (void)unlink(partial.text);
        return status;
    }
    Sequence *sequence = sink->state;
    sequence->end_written = sample->index + 1;
    if (sequence->end_synced > sample->index) {
        sequence->end_synced = sample->index;
    }
    return BAIZE_OK;
}

BaizeStatus sequence_sync(Sink *sink, BaizeError *error)
{
    Sequence *sequence = sink->state;
    for (; sequence->end_synced < sequence->end_written; ++sequence->end_synced) {
        TRY(file_sync(sink_path(sink, sequence->end_synced).text, error));
    }
    return BAIZE_OK;
}
