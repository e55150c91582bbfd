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

typedef struct FileCopy {
    uint32_t end;
    uint32_t last;
    const size_t *sizes;
    size_t attribute_count;
    uint32_t samples;
    Padding *paddings;
    uint64_t end_time_at;
} FileCopy;

/* Returns 0 or an errno value. */
static int copy_lines(FileCopy *copy, FILE *source, FILE *out)
{
    char *line = NULL;
    size_t capacity = 0;
    size_t attribute = 0;
    bool is_in_attribute = false;
    for (ssize_t length = 0;
         ferror(out) == 0 && (length = getline(&line, &capacity, source)) > 0;) {
        bool is_kept = true;
        if (is_in_attribute && ends_with(line, (size_t)length, SAMPLES_CLOSING)) {
            copy->paddings[attribute].at = (uint64_t)ftello(out);
            put_blanks(out,
                       copy->samples > 0 ? (uint64_t)copy->samples * copy->sizes[attribute] : 0);
            copy->paddings[attribute++].end = (uint64_t)ftello(out);
            is_in_attribute = false;
        } else if (is_in_attribute) {
            is_kept = usd_is_sample(line) && strtoull(line, NULL, 10) < copy->end;
        } else if (strncmp(line, END_TIME, strlen(END_TIME)) == 0) {
            copy->end_time_at = (uint64_t)ftello(out) + strlen(END_TIME);
            (void)fprintf(out, END_TIME "%-*u\n", TIME_WIDTH, copy->last);
            is_kept = false;
        } else {
            is_in_attribute = attribute < copy->attribute_count &&
                              ends_with(line, (size_t)length, SAMPLES_OPENING);
        }
        (void)fwrite_unlocked(line, 1, is_kept ? (size_t)length : 0, out);
    }
    int code = ferror(out) != 0 || ferror(source) != 0 ? errno : 0;
    free(line);
    return code == 0 && (attribute < copy->attribute_count || feof(source) == 0) ? EBADMSG : code;
}

static int copy_to(FileCopy *copy, FILE *source, const char *partial)
{
    (void)unlink(partial); /* A killed run may have left one. */
    FILE *out = fopen(partial, "wxe");
    if (out == NULL) {
        return errno;
    }
    int code = copy_lines(copy, source, out);
    /* It is about to replace frames that may be on the disk already. */
    code = code == 0 && (fflush(out) != 0 || fsync(fileno(out)) != 0) ? errno : code;
    return fclose(out) != 0 && code == 0 ? errno : code;
}

BaizeStatus usd_file_copy(UsdFile *file, FILE *source, uint32_t end, uint32_t last,
                          const size_t *sizes, size_t attribute_count, uint32_t samples,
                          BaizeError *error)
{
    const char *path = file->path.text;
    if (source == NULL) {
        return file_write_failed(path, errno, error);
    }
    FileCopy copy = {
        end, last, sizes, attribute_count, samples, calloc(attribute_count + 1, sizeof(Padding)),
        0};
    PartialPath partial = sink_partial_path(path);
    int code = copy.paddings != NULL ? copy_to(&copy, source, partial.text) : ENOMEM;
    (void)fclose(source);
    int descriptor = code == 0 ? open(partial.text, O_WRONLY | O_CLOEXEC) : -1;
    code = code == 0 && (descriptor < 0 || rename(partial.text, path) != 0) ? errno : code;
    if (code != 0) {
        (void)unlink(partial.text);
        (void)(descriptor >= 0 ? close(descriptor) : 0);
        free(copy.paddings);
        return file_write_failed(path, code, error);
    }
    (void)usd_file_close(file);
    file->is_open = true;
    file->descriptor = descriptor;
    file->end_time_at = copy.end_time_at;
    file->attributes.items = copy.paddings;
    file->attributes.count = attribute_count;
    return BAIZE_OK;
}

int usd_file_add(UsdFile *file, size_t attribute, const char *line, size_t size)
{
    Padding *padding = &file->attributes.items[attribute];
    int code = file_write_at(file->descriptor, line, size, padding->at);
    code = code == 0 ? file_write_at(file->descriptor, " ", 1, padding->at) : code;
    padding->at += code == 0 ? size : 0;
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
    free(file->attributes.items);
    *file = (UsdFile){.path = file->path};
    return code;
}
