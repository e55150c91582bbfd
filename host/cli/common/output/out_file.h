/* The text files that the command writes itself. Print to `stream`, then flush or close: those two
 * report whatever went wrong since the file was opened. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "baize/base.h"

/* Zeroed, it is closed. */
typedef struct OutFile {
    FILE *stream;
    const char *path; /* the caller's */
} OutFile;

/* False for a pipe or a terminal, which cannot be rewritten. */
bool out_file_can_replace(const char *path);
/* Whether both exist, and are one file. */
bool out_file_is_same(const char *a, const char *b);
/* Whether it is there, and not empty. */
bool out_file_has_data(const char *path);
/* Replaces the file, and creates its parent folders. */
BaizeStatus out_file_open(OutFile *file, const char *path, BaizeError *error);
/* Cuts the file back to `bytes`, and writes on from there. */
BaizeStatus out_file_continue(OutFile *file, const char *path, off_t bytes, BaizeError *error);
BaizeStatus out_file_flush(OutFile *file, BaizeError *error);
/* Waits until it is on the disk. A closed file is fine. */
BaizeStatus out_file_sync(OutFile *file, BaizeError *error);
/* A closed file is fine. */
BaizeStatus out_file_close(OutFile *file, BaizeError *error);
/* A file that is not there is fine. */
BaizeStatus out_file_remove(const char *path, BaizeError *error);
/* Puts a finished file in place, all at once. */
BaizeStatus out_file_rename(const char *from, const char *path, BaizeError *error);
