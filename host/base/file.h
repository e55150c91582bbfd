/* Files and folders. */
#pragma once

#include "base/error.h"

/* A file that must appear whole is written with this after its name, and then renamed. */
#define PARTIAL_SUFFIX ".part"

/* The whole of a file or a pipe, with a NUL after it, for the caller to free. It must be under
 * 2 GiB, which is well above any mesh and ends the reading of an endless stream. */
BaizeStatus file_read_all(const char *path, char **data, size_t *size, BaizeError *error);
/* The same for a file that must be under `mebibytes`. */
BaizeStatus file_read_under(const char *path, size_t mebibytes, char **data, size_t *size,
                            BaizeError *error);

/* Creates the folders that lead to a file, but not the file. */
BaizeStatus file_make_folders(const char *file_path, BaizeError *error);

/* Reports that `path` cannot be written, for the reason that the errno value `code` gives. */
BaizeStatus file_write_failed(const char *path, int code, BaizeError *error);

/* Waits until a file and its name are on the disk. */
BaizeStatus file_sync(const char *path, BaizeError *error);

/* Adds `size` bytes from `offset` on to a hash. Returns 0 or an errno value. */
int file_hash_at(int descriptor, uint64_t size, uint64_t offset, uint64_t *hash);
/* The same for a whole file. A missing file leaves the hash unchanged. */
int file_hash(const char *path, uint64_t *hash);

/* Both transfer all `size` bytes, retrying short transfers, and return 0 or an errno value. Reading
 * past the end gives ENODATA. */
int file_write_at(int descriptor, const void *data, size_t size, uint64_t offset);
int file_read_at(int descriptor, void *data, size_t size, uint64_t offset);

/* Ignores case. `extension` includes its dot. */
bool path_has_extension(const char *path, const char *extension);
