#include "cli/common/output/hash_log.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/common/output/format.h"

#define MAGIC "baize-hashes "
#define FORMAT "1"

enum {
    HASH_DIGITS = 16
};

const FrameLogFormat hash_log_format = {
    .kind = "a hash log", .start = MAGIC FORMAT "\n", .marker = ""};

static const struct {
    const char *key;
    size_t offset;
} header_fields[] = {
    {"version", offsetof(HashLogHeader, version)},
    {"backend", offsetof(HashLogHeader, backend)},
    {"device", offsetof(HashLogHeader, device)},
    {"driver", offsetof(HashLogHeader, driver)},
    {"precision", offsetof(HashLogHeader, precision)},
    {"scene", offsetof(HashLogHeader, scene)},
};

static char *header_value(HashLogHeader *header, size_t field)
{
    return (char *)header + header_fields[field].offset;
}

/* Names come from drivers, and from logs made elsewhere: neither may add a line to the log or
 * send escape codes to a terminal. */
static void set_value(char *value, const char *text)
{
    snprintf(value, HASH_LOG_VALUE_SIZE, "%.*s", HASH_LOG_VALUE_SIZE - 1, *text ? text : "?");
    for (; *value; ++value) {
        if (iscntrl((unsigned char)*value)) {
            *value = ' ';
        }
    }
}

BaizeStatus hash_log_plan(FrameLog *log, const BaizeScene *scene, uint32_t end, BaizeError *error)
{
    TRY(frame_log_plan(log, end, 1, error));
    if (log->kept_bytes == 0) {
        return BAIZE_OK;
    }
    HashLogReader reader;
    BaizeStatus status = hash_log_open(&reader, log->path, error);
    hash_log_close(&reader);
    if (status == BAIZE_OK &&
        strcmp(reader.header.scene, format_hash(baize_scene_lasting_hash(scene)).text) != 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot be continued: it is of another scene",
                    log->path);
    }
    return status;
}

BaizeStatus hash_log_begin(FrameLog *log, const BaizeScene *scene, const BaizeWorld *world,
                           BaizeError *error)
{
    TRY(frame_log_open(log, hash_log_format.start, error));
    if (!log->path || log->kept_bytes > 0) {
        return BAIZE_OK;
    }
    OutFile *file = &log->file;
    const BaizeWorldInfo *info = baize_world_info(world);
    HashLogHeader header;
    set_value(header.version, baize_version());
    set_value(header.backend, baize_backend_name(info->backend));
    set_value(header.device, info->device);
    set_value(header.driver, info->driver);
    set_value(header.precision, info->backend == BAIZE_BACKEND_REFERENCE ? "double" : "float");
    set_value(header.scene, format_hash(baize_scene_lasting_hash(scene)).text);

    for (size_t i = 0; i < COUNT_OF(header_fields); ++i) {
        fprintf(file->stream, "%s: %s\n", header_fields[i].key, header_value(&header, i));
    }
    return out_file_flush(file, error);
}

BaizeStatus hash_log_add(OutFile *file, BaizeWorld *world, BaizeError *error)
{
    uint64_t hash = 0;
    TRY(baize_world_state_hash(world, &hash, error));
    fprintf(file->stream, "%u %s\n", baize_world_info(world)->frame, format_hash(hash).text);
    return out_file_flush(file, error);
}

uint64_t hash_log_bytes(uint32_t frames)
{
    const uint64_t typical_header = 200;
    int frame_digits = snprintf(NULL, 0, "%u", frames);
    return typical_header + ((uint64_t)frames + 1) * (uint64_t)(frame_digits + HASH_DIGITS + 2);
}

static BaizeStatus fail_at_line(const HashLogReader *reader, const char *problem, BaizeError *error)
{
    return FAIL(error, BAIZE_BAD_FILE, "%s:%" PRIu64 ": %s", reader->path, reader->line_number,
                problem);
}

/* Takes CRLF too, since logs travel between machines. */
static BaizeStatus read_line(HashLogReader *reader, BaizeError *error)
{
    ++reader->line_number;
    if (!fgets(reader->line, sizeof reader->line, reader->stream)) {
        reader->line[0] = '\0';
    }
    if (ferror(reader->stream)) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read: %s", reader->path, strerror(errno));
    }
    if (feof(reader->stream)) {
        reader->ended = true;
        reader->cut = reader->line[0] != '\0';
    }
    reader->line[strcspn(reader->line, "\r\n")] = '\0';
    return BAIZE_OK;
}

static BaizeStatus read_header_line(HashLogReader *reader, BaizeError *error)
{
    char *separator = strstr(reader->line, ": ");
    if (!separator) {
        return fail_at_line(reader, "expected 'KEY: VALUE' or 'FRAME HASH'", error);
    }
    *separator = '\0';
    for (size_t i = 0; i < COUNT_OF(header_fields); ++i) {
        if (strcmp(reader->line, header_fields[i].key) == 0) {
            set_value(header_value(&reader->header, i), separator + strlen(": "));
        }
    }
    return BAIZE_OK;
}

BaizeStatus hash_log_open(HashLogReader *reader, const char *path, BaizeError *error)
{
    *reader = (HashLogReader){.path = path, .stream = fopen(path, "r")};
    if (!reader->stream) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read: %s", path, strerror(errno));
    }
    TRY(read_line(reader, error));
    if (strncmp(reader->line, MAGIC, strlen(MAGIC)) != 0) {
        return fail_at_line(reader, "neither a hash log from --hashes nor a .npy file", error);
    }
    if (strcmp(reader->line, MAGIC FORMAT) != 0) {
        return fail_at_line(reader, "this hash log's format needs a newer baize", error);
    }
    TRY(read_line(reader, error));
    while (!reader->ended && !isdigit((unsigned char)reader->line[0])) {
        TRY(read_header_line(reader, error));
        TRY(read_line(reader, error));
    }
    for (size_t i = 0; i < COUNT_OF(header_fields); ++i) {
        if (!*header_value(&reader->header, i)) {
            return FAIL(error, BAIZE_BAD_FILE, "%s: the header has no '%s' line", path,
                        header_fields[i].key);
        }
    }
    reader->first_frame = (uint32_t)strtoul(reader->line, NULL, 10);
    reader->next_frame = reader->first_frame;
    return BAIZE_OK;
}

BaizeStatus hash_log_next(HashLogReader *reader, uint64_t *hash, BaizeError *error)
{
    char frame[16];
    size_t length = (size_t)snprintf(frame, sizeof frame, "%u ", reader->next_frame);
    const char *digits = reader->line + length;
    if (strncmp(reader->line, frame, length) != 0 ||
        strspn(digits, "0123456789abcdef") != HASH_DIGITS || digits[HASH_DIGITS] != '\0') {
        char problem[80];
        snprintf(problem, sizeof problem, "expected frame %u and a hash of %d digits",
                 reader->next_frame, HASH_DIGITS);
        return fail_at_line(reader, problem, error);
    }
    *hash = strtoull(digits, NULL, 16);
    ++reader->next_frame;
    return read_line(reader, error);
}

void hash_log_close(HashLogReader *reader)
{
    if (reader->stream) {
        fclose(reader->stream);
        reader->stream = NULL;
    }
}
