#include "io/write/usd_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* Short lines, since a reader may take a run of blanks as one word. */
static void put_blanks(FILE *out, uint64_t count)
{
    char line[128];
    memset(line, ' ', sizeof line - 1);
    line[sizeof line - 1] = '\n';
    for (uint64_t done = 0; done < count && ferror(out) == 0; done += sizeof line) {
        (void)fwrite_unlocked(line, 1, sizeof line, out);
    }
}

static bool ends_with(const char *line, size_t length, const char *end)
{
    return length >= strlen(end) && strcmp(line + length - strlen(end), end) == 0;
}

typedef struct Copying {
    uint32_t end;
    uint32_t last;
    const size_t *sizes;
    size_t track_count;
    uint32_t samples;
    Room *rooms;
    uint64_t end_time_at;
} Copying;

/* Returns 0 or an errno value. */
static int copy_lines(Copying *copying, FILE *source, FILE *out)
{
    char *line = NULL;
    size_t capacity = 0;
    size_t track = 0;
    bool is_in_track = false;
    for (ssize_t length = 0;
         ferror(out) == 0 && (length = getline(&line, &capacity, source)) > 0;) {
        bool is_kept = true;
        if (is_in_track && ends_with(line, (size_t)length, TRACK_CLOSING)) {
            copying->rooms[track].at = (uint64_t)ftello(out);
            put_blanks(
                out, copying->samples > 0 ? (uint64_t)copying->samples * copying->sizes[track] : 0);
            copying->rooms[track++].end = (uint64_t)ftello(out);
            is_in_track = false;
        } else if (is_in_track) {
            is_kept = usd_is_sample(line) && strtoull(line, NULL, 10) < copying->end;
        } else if (strncmp(line, END_TIME, strlen(END_TIME)) == 0) {
            copying->end_time_at = (uint64_t)ftello(out) + strlen(END_TIME);
            (void)fprintf(out, END_TIME "%-*u\n", TIME_WIDTH, copying->last);
            is_kept = false;
        } else {
            is_in_track =
                track < copying->track_count && ends_with(line, (size_t)length, TRACK_OPENING);
        }
        (void)fwrite_unlocked(line, 1, is_kept ? (size_t)length : 0, out);
    }
    int code = ferror(out) != 0 || ferror(source) != 0 ? errno : 0;
    free(line);
    return code == 0 && (track < copying->track_count || feof(source) == 0) ? EBADMSG : code;
}

static int copy_to(Copying *copying, FILE *source, const char *partial)
{
    (void)unlink(partial); /* A killed run may have left one. */
    FILE *out = fopen(partial, "wxe");
    if (out == NULL) {
        return errno;
    }
    int code = copy_lines(copying, source, out);
    /* It is about to replace frames that may be on the disk already. */
    code = code == 0 && (fflush(out) != 0 || fsync(fileno(out)) != 0) ? errno : code;
    return fclose(out) != 0 && code == 0 ? errno : code;
}

BaizeStatus usd_file_copy(UsdFile *file, FILE *source, uint32_t end, uint32_t last,
                          const size_t *sizes, size_t track_count, uint32_t samples,
                          BaizeError *error)
{
    const char *path = file->path.text;
    if (source == NULL) {
        return file_write_failed(path, errno, error);
    }
    Copying copying = {
        end, last, sizes, track_count, samples, calloc(track_count + 1, sizeof(Room)), 0};
    PartialPath partial = sink_partial_path(path);
    int code = copying.rooms != NULL ? copy_to(&copying, source, partial.text) : ENOMEM;
    (void)fclose(source);
    int descriptor = code == 0 ? open(partial.text, O_WRONLY | O_CLOEXEC) : -1;
    code = code == 0 && (descriptor < 0 || rename(partial.text, path) != 0) ? errno : code;
    if (code != 0) {
        (void)unlink(partial.text);
        (void)(descriptor >= 0 ? close(descriptor) : 0);
        free(copying.rooms);
        return file_write_failed(path, code, error);
    }
    (void)usd_file_close(file);
    file->is_open = true;
    file->descriptor = descriptor;
    file->end_time_at = copying.end_time_at;
    file->tracks.items = copying.rooms;
    file->tracks.count = track_count;
    return BAIZE_OK;
}

int usd_file_add(UsdFile *file, size_t track, const char *line, size_t size)
{
    Room *room = &file->tracks.items[track];
    int code = file_write_at(file->descriptor, line, size, room->at);
    code = code == 0 ? file_write_at(file->descriptor, " ", 1, room->at) : code;
    room->at += code == 0 ? size : 0;
    return code;
}

int usd_file_set_last(const UsdFile *file, uint32_t last)
{
    char text[TIME_WIDTH + 1];
    (void)snprintf(text, sizeof text, "%-*u", TIME_WIDTH, last);
    return file_write_at(file->descriptor, text, TIME_WIDTH, file->end_time_at);
}

int usd_file_close(UsdFile *file)
{
    int code = file->is_open && close(file->descriptor) != 0 ? errno : 0;
    free(file->tracks.items);
    *file = (UsdFile){.path = file->path};
    return code;
}
