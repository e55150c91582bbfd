/* The text files that the command writes itself. Print to `stream`, then flush or close: those two
 * report whatever went wrong since the file was opened. */
#ifndef BAIZE_CLI_OUT_FILE_H
#define BAIZE_CLI_OUT_FILE_H

#include <stdio.h>

#include "baize/base.h"

/* Zeroed, it is closed. */
typedef struct OutFile {
    FILE *stream;
    const char *path; /* the caller's */
} OutFile;

/* False for a pipe or a terminal, which cannot take back what it was given. */
bool out_file_can_replace(const char *path);
/* Makes the folders above `path`. */
BaizeStatus out_file_make_folders(const char *path, BaizeError *error);
/* Makes them too, and replaces the file. */
BaizeStatus out_file_open(OutFile *file, const char *path, BaizeError *error);
BaizeStatus out_file_flush(OutFile *file, BaizeError *error);
/* A closed file is fine. */
BaizeStatus out_file_close(OutFile *file, BaizeError *error);

#endif
