#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define MAX_READ_MEBIBYTES 2048

/* Returns 0 or an errno value. The caller frees *data either way. */
static int read_to_end(int descriptor, size_t limit, char **data, size_t *size)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return errno;
    }
    if ((uint64_t)status.st_size >= limit) {
        return EFBIG;
    }
    /* The size is only a hint: pipes have none. */
    for (size_t capacity = (size_t)status.st_size + 4096;; capacity *= 2) {
        capacity = capacity < limit ? capacity : limit;
        char *larger = realloc(*data, capacity + 1);
        if (larger == NULL) {
            return ENOMEM;
        }
        *data = larger;
        while (*size < capacity) {
            ssize_t got = read(descriptor, larger + *size, capacity - *size);
            if (got == 0) {
                larger[*size] = '\0';
                return 0;
            }
            if (got > 0) {
                *size += (size_t)got;
            } else if (errno != EINTR) {
                return errno;
            }
        }
        if (capacity == limit) {
            return EFBIG;
        }
    }
}

BaizeStatus file_read_all(const char *path, char **data, size_t *size, BaizeError *error)
{
    return file_read_under(path, MAX_READ_MEBIBYTES, data, size, error);
}

BaizeStatus file_read_under(const char *path, size_t mebibytes, char **data, size_t *size,
                            BaizeError *error)
{
    *data = NULL;
    *size = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read it: %s", path, strerror(errno));
    }
    int code = read_to_end(descriptor, mebibytes << 20, data, size);
    (void)close(descriptor);
    if (code == 0) {
        return BAIZE_OK;
    }
    free(*data);
    *data = NULL;
    *size = 0;
    if (code == ENOMEM) {
        return FAIL_MEMORY(error);
    }
    if (code == EFBIG) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: it is too large; a file of its kind must be under %zu MiB", path,
                    mebibytes);
    }
    return FAIL(error, BAIZE_BAD_FILE, "%s: cannot read it: %s", path, strerror(code));
}

BaizeStatus file_make_folders(const char *file_path, BaizeError *error)
{
    char *folder = strdup(file_path);
    if (folder == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = BAIZE_OK;
    char *slash = strchr(folder + strspn(folder, "/"), '/');
    for (; slash != NULL && status == BAIZE_OK; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0) {
            int code = errno == EEXIST ? ENOTDIR : errno;
            struct stat found;
            if (stat(folder, &found) != 0 || !S_ISDIR(found.st_mode)) {
                status = FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot make the folder %s: %s",
                              file_path, folder, strerror(code));
            }
        }
        *slash = '/';
    }
    free(folder);
    return status;
}

BaizeStatus file_write_failed(const char *path, int code, BaizeError *error)
{
    return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write it: %s", path, strerror(code));
}

int file_write_at(int descriptor, const void *data, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved =
            pwrite(descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0) {
            return ENOSPC;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int file_read_at(int descriptor, void *data, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved = pread(descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0) {
            return ENODATA;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int file_hash_at(int descriptor, uint64_t size, uint64_t offset, uint64_t *hash)
{
    char block[1 << 16];
    for (uint64_t done = 0; done < size; done += sizeof block) {
        size_t part = size - done < sizeof block ? (size_t)(size - done) : sizeof block;
        int code = file_read_at(descriptor, block, part, offset + done);
        if (code != 0) {
            return code;
        }
        *hash = XXH3_64bits_withSeed(block, part, *hash);
    }
    return 0;
}

int file_hash(const char *path, uint64_t *hash)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    struct stat status;
    int code = fstat(descriptor, &status) == 0
                   ? file_hash_at(descriptor, (uint64_t)status.st_size, 0, hash)
                   : errno;
    (void)close(descriptor);
    return code;
}

/* Returns 0 or an errno value. Skips a file that cannot be opened for reading or has no disk. */
static int sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT || errno == EACCES ? 0 : errno;
    }
    int code = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    (void)close(descriptor);
    return code;
}

BaizeStatus file_sync(const char *path, BaizeError *error)
{
    char *folder = strdup(path);
    if (folder == NULL) {
        return FAIL_MEMORY(error);
    }
    int code = sync_path(path);
    if (code == 0) {
        code = sync_path(dirname(folder));
    }
    free(folder);
    return code == 0 ? BAIZE_OK : file_write_failed(path, code, error);
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}
