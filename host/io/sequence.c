#include "io/sequence.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "model/scene_limits.h"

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

BaizeStatus sequence_begin(Sink *sink, VertexCounter *count_vertices, bool can_tear,
                           BaizeError *error)
{
    uint32_t first = sink->first_sample;
    *(Sequence *)sink->state = (Sequence){.end_synced = first, .end_written = first};
    if (first == 0) {
        return BAIZE_OK;
    }
    bool has_begun = false;
    for (uint32_t sample = 0; sample < first; ++sample) {
        bool is_there = has_file(sink, sample);
        if (has_begun && !is_there) {
            return sink_check_end(sink, sink->pattern, sample, error);
        }
        has_begun = is_there;
    }
    if (has_begun) {
        TRY(check_shape(sink, sink_path(sink, first - 1).text, count_vertices, can_tear, error));
    }
    sink->end_stale = first;
    while (sink->end_stale <= SCENE_MAX_FRAMES / sink->every && has_file(sink, sink->end_stale)) {
        ++sink->end_stale;
    }
    return BAIZE_OK;
}

BaizeStatus sequence_trim(Sink *sink, BaizeError *error)
{
    (void)unlink(sink_partial_path(sink_path(sink, sink->end_stale).text).text);
    /* From the last, so that a kill leaves no gap for the next trim to stop at. */
    for (; sink->end_stale > sink->first_sample; --sink->end_stale) {
        PathText path = sink_path(sink, sink->end_stale - 1);
        if (unlink(path.text) != 0 && errno != ENOENT) {
            return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot delete it: %s", path.text,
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
    if (code == 0 && rename(partial.text, path.text) != 0) {
        code = errno;
    }
    if (code != 0) {
        (void)unlink(partial.text);
        return file_write_failed(path.text, code, error);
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
