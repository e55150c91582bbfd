#include "out_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "status.h"

static BaizeStatus fail_to_write(const char *path, BaizeError *error)
{
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

bool out_file_can_replace(const char *path)
{
    struct stat existing;
    return stat(path, &existing) != 0 || S_ISREG(existing.st_mode);
}

BaizeStatus out_file_make_folders(const char *path, BaizeError *error)
{
    char *folder = strdup(path);
    if (!folder) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = BAIZE_OK;
    char *slash = strchr(folder + strspn(folder, "/"), '/');
    for (; slash && status == BAIZE_OK; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
            status = fail_to_write(path, error);
        }
        *slash = '/';
    }
    free(folder);
    return status;
}

BaizeStatus out_file_open(OutFile *file, const char *path, BaizeError *error)
{
    *file = (OutFile){.path = path, .stream = fopen(path, "w")};
    if (!file->stream && errno == ENOENT) {
        TRY(out_file_make_folders(path, error));
        file->stream = fopen(path, "w");
    }
    return file->stream ? BAIZE_OK : fail_to_write(path, error);
}

BaizeStatus out_file_flush(OutFile *file, BaizeError *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream)) {
        return fail_to_write(file->path, error);
    }
    return BAIZE_OK;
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
