/* One .usda file, with the cloths' points and the poses of balls and colliders in every frame. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "baize/control.h"
#include "base/file.h"
#include "base/text.h"
#include "io/formats.h"
#include "io/number.h"
#include "io/usd_prims.h"
#include "io/usd_tracks.h"

#define FIRST_ROOM 16 /* samples */
#define TYPICAL_POINT_BYTES 36
#define START_TIME "    startTimeCode = "

typedef struct Text {
    char *bytes;
    size_t size;
} Text;

typedef struct UsdWriter {
    UsdFile file;
    ClothCopies cloths;
    Text solids;
    char *identity; /* its first lines, which tell a file that can be continued */
    double fps;
    UsdTracks tracks; /* of the solids, and then of the cloths */
    size_t *sizes;    /* the most that a sample of each takes */
    bool continues;
    uint32_t end;  /* one past the last sample that the file has whole */
    uint32_t room; /* for how many more */
    BaizeBallState *balls;
    uint32_t ball_count;
} UsdWriter;

static BaizeStatus close_text(FILE *out, BaizeStatus status, BaizeError *error)
{
    bool failed = out == NULL || ferror(out) != 0;
    failed = (out != NULL && fclose(out) != 0) || failed;
    return status == BAIZE_OK && failed ? FAIL_MEMORY(error) : status;
}

static BaizeStatus check_earlier(Sink *sink, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    const char *path = writer->file.path.text;
    int descriptor = -1;
    uint64_t size = 0;
    TRY(sink_open_earlier(sink, path, &descriptor, &size, error));
    if (descriptor < 0) {
        return BAIZE_OK;
    }
    char head[512] = "";
    (void)file_read_at(descriptor, head, size < sizeof head ? size : sizeof head - 1, 0);
    (void)close(descriptor);
    const char *start = strstr(head, START_TIME);
    const char *last = strstr(head, END_TIME);
    if (strncmp(head, writer->identity, strlen(writer->identity)) != 0 || start == NULL ||
        last == NULL) {
        return sink_refuse(sink, path, error, "baize did not write it for this scene and `every`");
    }
    writer->continues =
        strtoul(start + strlen(START_TIME), NULL, 10) / sink->every < sink->first_sample;
    return writer->continues
               ? sink_check_end(
                     sink, path,
                     (uint32_t)strtoul(last + strlen(END_TIME), NULL, 10) / sink->every + 1, error)
               : BAIZE_OK;
}

static BaizeStatus create(Sink *sink, const BaizeScene *scene, BaizeError *error)
{
    UsdWriter *writer = sink->state = calloc(1, sizeof *writer);
    if (writer == NULL) {
        return FAIL_MEMORY(error);
    }
    writer->file.path = sink_path(sink, 0);
    writer->fps = baize_scene_def(scene)->fps;
    writer->end = sink->first_sample;
    writer->ball_count = sink->is_whole_scene ? baize_scene_ball_count(scene) : 0;
    writer->balls = calloc((size_t)writer->ball_count + 1, sizeof *writer->balls);
    writer->identity = text_format(
        "#usda 1.0\n# From baize: scene %016llx, %u vertices, every %u\n",
        (unsigned long long)baize_scene_lasting_hash(scene), sink->vertex_count, sink->every);
    TRY(writer->identity != NULL && writer->balls != NULL ? BAIZE_OK : FAIL_MEMORY(error));
    TRY(cloth_copies_create(sink, scene, &writer->cloths, error));
    FILE *out = open_memstream(&writer->solids.bytes, &writer->solids.size);
    TRY(close_text(out,
                   out != NULL && sink->is_whole_scene
                       ? usd_put_solids(out, scene, &writer->tracks, error)
                       : BAIZE_OK,
                   error));
    uint64_t points = sink->vertex_count;
    for (size_t t = 0; t < writer->tracks.count; ++t) {
        points += writer->tracks.items[t].points;
    }
    double bytes = (double)(writer->solids.size + 20 * writer->cloths.corners) +
                   (double)(points * TYPICAL_POINT_BYTES) * sink->end_sample;
    sink->file_bytes = (uint64_t)fmin(bytes, 0x1p62);
    sink->spare_bytes = sink->file_bytes / 2 * 3; /* the copy before the last, with its blanks */
    return check_earlier(sink, error);
}

static BaizeStatus put_stage(const Sink *sink, FILE *out, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    char fps[NUMBER_TEXT_MAX + 1];
    *number_put_float(fps, (float)writer->fps) = '\0';
    (void)fprintf(out,
                  "%s(\n    defaultPrim = \"baize\"\n" START_TIME "%u\n" END_TIME
                  "0\n    framesPerSecond = %s\n"
                  "    timeCodesPerSecond = %s\n    metersPerUnit = 1\n    upAxis = "
                  "\"Y\"\n)\n\ndef Xform \"baize\"\n{\n%s",
                  writer->identity, sink->first_sample * sink->every, fps, fps,
                  writer->solids.bytes);
    size_t solids = writer->tracks.count;
    BaizeStatus status =
        usd_put_cloths(out, writer->cloths.scene, sink->first_cloth, &writer->tracks, error);
    (void)fputs("}\n", out);
    writer->sizes =
        status == BAIZE_OK ? calloc(writer->tracks.count + 1, sizeof *writer->sizes) : NULL;
    if (writer->sizes == NULL) {
        writer->tracks.count = solids;
        return FAIL_MEMORY(error);
    }
    for (size_t t = 0; t < writer->tracks.count; ++t) {
        writer->sizes[t] = 32 + (size_t)writer->tracks.items[t].points * 3 * USD_NUMBER_BYTES;
    }
    return BAIZE_OK;
}

static BaizeStatus copy_file(Sink *sink, FILE *source, uint32_t room, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    bool has_any = writer->continues || writer->end > sink->first_sample;
    TRY(usd_file_copy(&writer->file, source, writer->end * sink->every,
                      (writer->end - has_any) * sink->every, writer->sizes, writer->tracks.count,
                      room, error));
    writer->room = room;
    return BAIZE_OK;
}

/* Its room doubles each time, so the copying costs no more than the writing. */
static uint32_t next_room(const Sink *sink)
{
    const UsdWriter *writer = sink->state;
    uint32_t wanted = writer->end > FIRST_ROOM ? writer->end : FIRST_ROOM;
    return wanted < sink->end_sample - writer->end ? wanted : sink->end_sample - writer->end;
}

static BaizeStatus open_file(Sink *sink, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    if (writer->file.is_open) {
        return BAIZE_OK;
    }
    TRY(file_make_folders(writer->file.path.text, error));
    if (writer->sizes != NULL) { /* An earlier try failed. */
        writer->tracks.count -= sink->cloth_count;
        free(writer->sizes);
        writer->sizes = NULL;
    }
    Text stage = {0};
    FILE *out = open_memstream(&stage.bytes, &stage.size);
    BaizeStatus status =
        close_text(out, out != NULL ? put_stage(sink, out, error) : BAIZE_OK, error);
    if (status == BAIZE_OK) {
        status = copy_file(sink,
                           writer->continues ? fopen(writer->file.path.text, "re")
                                             : fmemopen(stage.bytes, stage.size, "r"),
                           next_room(sink), error);
    }
    free(stage.bytes);
    return status;
}

static BaizeStatus put_points(const UsdWriter *writer, UsdTrack track, const Sample *sample,
                              FILE *out, BaizeError *error)
{
    double *xyz = calloc(track.points, 3 * sizeof *xyz);
    BaizeStatus status = xyz != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK && track.kind == TRACK_COLLIDER_POINTS) {
        status = baize_world_read_collider_positions(sample->world, track.index, xyz, track.points,
                                                     error);
    } else if (status == BAIZE_OK) {
        const float *own = sample->xyz + 3 * (size_t)baize_scene_cloth_first_vertex(
                                                 writer->cloths.scene, track.index);
        for (size_t i = 0; i < 3 * (size_t)track.points; ++i) {
            xyz[i] = own[i];
        }
    }
    for (size_t v = 0; status == BAIZE_OK && v < track.points; ++v) {
        (void)fputc_unlocked(v > 0 ? ',' : '[', out);
        usd_put_tuple(out, xyz + 3 * v, 3);
    }
    (void)fputc(']', out);
    free(xyz);
    return status;
}

static BaizeStatus put_value(const UsdWriter *writer, UsdTrack track, const Sample *sample,
                             FILE *out, BaizeError *error)
{
    if (track.kind <= TRACK_COLLIDER_POINTS) {
        return put_points(writer, track, sample, out, error);
    }
    BaizePose pose = {0};
    if (track.kind <= TRACK_COLLIDER_TURN) {
        TRY(baize_world_read_collider(sample->world, track.index, &pose, error));
    } else {
        memcpy(pose.position, writer->balls[track.index].position, sizeof pose.position);
        memcpy(pose.orientation, writer->balls[track.index].orientation, sizeof pose.orientation);
    }
    const double *q = pose.orientation;
    bool is_place = track.kind == TRACK_COLLIDER_PLACE || track.kind == TRACK_BALL_PLACE;
    usd_put_tuple(out, is_place ? pose.position : (const double[]){q[3], q[0], q[1], q[2]},
                  is_place ? 3 : 4);
    return BAIZE_OK;
}

static BaizeStatus add_sample(const Sink *sink, size_t track, const Sample *sample,
                              BaizeError *error)
{
    UsdWriter *writer = sink->state;
    Text line = {0};
    FILE *out = open_memstream(&line.bytes, &line.size);
    BaizeStatus status = BAIZE_OK;
    if (out != NULL) {
        (void)fprintf(out, "#%u: ", sample->index * sink->every);
        status = put_value(writer, writer->tracks.items[track], sample, out, error);
        (void)fputs(",\n", out);
    }
    status = close_text(out, status, error);
    int code = status == BAIZE_OK ? usd_file_add(&writer->file, track, line.bytes, line.size) : 0;
    free(line.bytes);
    return code == 0 ? status : file_write_failed(writer->file.path.text, code, error);
}

static BaizeStatus write_sample(Sink *sink, const Sample *sample, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    TRY(open_file(sink, error));
    if (writer->room == 0 || writer->end != sample->index) {
        writer->end = sample->index;
        TRY(copy_file(sink, fopen(writer->file.path.text, "re"), next_room(sink), error));
    }
    uint32_t room = writer->room - 1;
    writer->room = 0; /* After a failure, a copy clears away what there is of this sample. */
    if (sample->world != NULL && sink->is_whole_scene) {
        TRY(baize_world_read_balls(sample->world, writer->balls, writer->ball_count, error));
    }
    for (size_t t = 0; t < writer->tracks.count; ++t) {
        bool is_known = sample->world != NULL || writer->tracks.items[t].kind == TRACK_CLOTH_POINTS;
        TRY(is_known ? add_sample(sink, t, sample, error) : BAIZE_OK);
    }
    int code = usd_file_set_last(&writer->file, sample->index * sink->every);
    TRY(code == 0 ? BAIZE_OK : file_write_failed(writer->file.path.text, code, error));
    writer->room = room;
    ++writer->end;
    return BAIZE_OK;
}

static BaizeStatus sync_file(Sink *sink, BaizeError *error)
{
    const UsdWriter *writer = sink->state;
    return writer->file.is_open ? file_sync(writer->file.path.text, error) : BAIZE_OK;
}

static BaizeStatus destroy(Sink *sink, BaizeError *error)
{
    UsdWriter *writer = sink->state;
    if (writer == NULL) {
        return BAIZE_OK;
    }
    /* The file is whole as it is, so a disk with no room for a tidy copy loses nothing. */
    if (writer->file.is_open) {
        (void)copy_file(sink, fopen(writer->file.path.text, "re"), 0, NULL);
    }
    int code = usd_file_close(&writer->file);
    BaizeStatus status =
        code == 0 ? BAIZE_OK : file_write_failed(writer->file.path.text, code, error);
    baize_scene_destroy(writer->cloths.scene);
    free(writer->solids.bytes);
    free(writer->identity);
    free(writer->tracks.items);
    free(writer->sizes);
    free(writer->balls);
    free(writer);
    return status;
}

const SinkFormat usd_format = {".usda", false, create, open_file, write_sample, sync_file, destroy};
