/* Reading text files as editors and exporters save them. */
#pragma once

#include "base/error.h"

/* Reads a file of under `mebibytes` as UTF-8 with LF line ends, for the caller to free. A file that
 * starts with the byte order mark of UTF-16 or UTF-32 is converted by iconv. `kind` is what the
 * file should be, for messages: "a YAML scene". */
BaizeStatus text_file_read(const char *path, const char *kind, size_t mebibytes, char **text,
                           BaizeError *error);

/* The same for what file_read_all gave. It may replace *text, which the caller frees either way. */
BaizeStatus text_file_decode(const char *path, const char *kind, char **text, size_t *size,
                             BaizeError *error);

/* The line, from 1, that holds the byte at `offset`. */
uint32_t text_file_line_at(const char *text, size_t offset);
