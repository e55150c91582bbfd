/* The identity of the file that a path names, which need not exist yet. Nothing is modified. */
#pragma once

#include "base/error.h"

typedef enum PlaceKind {
    PLACE_NEW, /* Nothing is there yet. */
    PLACE_FILE,
    PLACE_FOLDER,
    PLACE_DEVICE, /* such as /dev/null or a terminal */
    PLACE_PIPE,
} PlaceKind;

/* Paths to the same file compare equal, even through links, "." and "..". */
typedef struct FilePlace {
    PlaceKind kind;
    uint64_t device; /* Of the file, or of the deepest folder that exists on the way to it. */
    uint64_t inode;
    char *missing;       /* The rest of the path; "" if the file exists. The caller frees it. */
    uint64_t used_bytes; /* What the file takes up on the disk. */
    int denied;          /* 0 if it could be written, or else an errno value. */
} FilePlace;

BaizeStatus file_place_find(const char *path, FilePlace *place, BaizeError *error);

/* An order in which a new file comes just before any path that would need it to be a folder. */
int file_place_compare(const FilePlace *a, const FilePlace *b);
/* Whether `inner` is `outer`, or lies under it. */
bool file_place_covers(const FilePlace *outer, const FilePlace *inner);

typedef struct DiskSpace {
    uint64_t free_bytes; /* UINT64_MAX if the file system does not say. */
    uint64_t block_bytes;
} DiskSpace;

/* Of the disk that the file is on, or would be on. */
DiskSpace file_disk_space(const char *path);
