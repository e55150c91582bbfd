/* Reading text files as editors and exporters save them. */
#pragma once

#include "base/error.h"

/* One string for the caller to free, in which every line ends with '\n' alone. UTF-16 and UTF-32
 * become UTF-8, and a byte order mark is dropped. `kind` is what the file should be, for messages:
 * "a YAML scene". The file must be under `mebibytes`. */
BaizeStatus text_file_read(const char *path, const char *kind, size_t mebibytes, char **text,
                           BaizeError *error);

/* The same for what file_read_all gave. It may replace *text, which the caller frees either way. */
BaizeStatus text_file_decode(const char *path, const char *kind, char **text, size_t *size,
                             BaizeError *error);

/* The line, from 1, that holds the byte at `offset`. */
uint32_t text_file_line_at(const char *text, size_t offset);
