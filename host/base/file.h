/* Files and folders. */
#ifndef BAIZE_BASE_FILE_H
#define BAIZE_BASE_FILE_H

#include "base/error.h"

/* The whole of a file or a pipe, with a NUL after it, for the caller to free. */
BaizeStatus file_read_all(const char *path, char **data, size_t *size, BaizeError *error);

/* Creates the folders that lead to a file, but not the file. */
BaizeStatus file_make_folders(const char *file_path, BaizeError *error);

/* Reports that `path` cannot be written, for the reason that the errno value `code` gives. */
BaizeStatus file_write_failed(const char *path, int code, BaizeError *error);

/* Each moves all `size` bytes, and returns 0 or an errno value. A short file gives ENODATA. */
int file_write_at(int descriptor, const void *data, size_t size, uint64_t offset);
int file_read_at(int descriptor, void *data, size_t size, uint64_t offset);

#endif
