#include "cli/common/output/out_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static BaizeStatus fail_to_write(const char *path, BaizeError *error)
{
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

bool out_file_can_replace(const char *path)
{
    struct stat existing;
    return stat(path, &existing) != 0 || S_ISREG(existing.st_mode);
}

bool out_file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool out_file_has_data(const char *path)
{
    struct stat existing;
    return stat(path, &existing) == 0 && existing.st_size > 0;
}

BaizeStatus out_file_open(OutFile *file, const char *path, BaizeError *error)
{
    *file = (OutFile){.path = path};
    TRY(file_make_folders(path, error));
    file->stream = fopen(path, "w");
    return file->stream ? BAIZE_OK : fail_to_write(path, error);
}

BaizeStatus out_file_continue(OutFile *file, const char *path, off_t bytes, BaizeError *error)
{
    *file = (OutFile){.path = path, .stream = truncate(path, bytes) == 0 ? fopen(path, "a") : NULL};
    return file->stream ? BAIZE_OK : fail_to_write(path, error);
}

BaizeStatus out_file_flush(OutFile *file, BaizeError *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream)) {
        return fail_to_write(file->path, error);
    }
    return BAIZE_OK;
}

BaizeStatus out_file_sync(OutFile *file, BaizeError *error)
{
    if (!file->stream) {
        return BAIZE_OK;
    }
    TRY(out_file_flush(file, error));
    /* A pipe or a terminal has no disk, and says so with EINVAL. */
    return fsync(fileno(file->stream)) == 0 || errno == EINVAL ? BAIZE_OK
                                                               : fail_to_write(file->path, error);
}

BaizeStatus out_file_close(OutFile *file, BaizeError *error)
{
    if (!file->stream) {
        return BAIZE_OK;
    }
    BaizeStatus status = out_file_flush(file, error);
    if (fclose(file->stream) != 0 && status == BAIZE_OK) {
        status = fail_to_write(file->path, error);
    }
    file->stream = NULL;
    return status;
}

BaizeStatus out_file_remove(const char *path, BaizeError *error)
{
    if (unlink(path) != 0 && errno != ENOENT) {
        return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot remove: %s", path, strerror(errno));
    }
    return BAIZE_OK;
}

BaizeStatus out_file_rename(const char *from, const char *path, BaizeError *error)
{
    return rename(from, path) == 0 ? BAIZE_OK : fail_to_write(path, error);
}
