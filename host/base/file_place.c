#include "base/file_place.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct Walk {
    char path[PATH_MAX + 4];
    size_t length;
    size_t existing;    /* The length of the part of `path` that exists. */
    struct stat status; /* of that part */
} Walk;

/* Returns 0 or an errno value. */
static int walk_step(Walk *walk, const char *name, size_t length)
{
    bool is_past_existing = walk->length > walk->existing;
    if (length > NAME_MAX) {
        return ENAMETOOLONG;
    }
    if (is_past_existing && strncmp(name, "..", length) == 0) { /* "." or ".." */
        if (length == 2) {
            walk->length = (size_t)(strrchr(walk->path, '/') - walk->path);
            walk->path[walk->length] = '\0';
        }
        return 0;
    }
    walk->path[walk->length++] = '/';
    memcpy(walk->path + walk->length, name, length);
    walk->length += length;
    walk->path[walk->length] = '\0';
    if (is_past_existing) {
        return 0;
    }
    struct stat status;
    if (stat(walk->path, &status) != 0) {
        return errno == ENOENT ? 0 : errno;
    }
    walk->status = status;
    walk->existing = walk->length;
    return 0;
}

static int walk_path(Walk *walk, const char *path)
{
    *walk = (Walk){.path = {path[0] == '/' ? '/' : '.'}, .length = 1, .existing = 1};
    if (strlen(path) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    int code = stat(walk->path, &walk->status) == 0 ? 0 : errno;
    for (path += strspn(path, "/"); *path != '\0' && code == 0; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        code = walk_step(walk, path, length);
        path += length;
    }
    return code;
}

static PlaceKind kind_of(const Walk *walk, const char *path)
{
    mode_t mode = walk->status.st_mode;
    size_t length = strlen(path);
    if (length > 0 && path[length - 1] == '/') {
        return PLACE_FOLDER;
    }
    if (walk->length > walk->existing) {
        return PLACE_NEW;
    }
    if (S_ISREG(mode)) {
        return PLACE_FILE;
    }
    if (S_ISDIR(mode)) {
        return PLACE_FOLDER;
    }
    return S_ISFIFO(mode) || S_ISSOCK(mode) ? PLACE_PIPE : PLACE_DEVICE;
}

BaizeStatus file_place_find(const char *path, FilePlace *place, BaizeError *error)
{
    Walk walk;
    int code = walk_path(&walk, path);
    *place = (FilePlace){.kind = kind_of(&walk, path),
                         .device = walk.status.st_dev,
                         .inode = walk.status.st_ino,
                         .missing = strdup(walk.path + walk.existing),
                         .denied = code};
    if (place->missing == NULL) {
        return FAIL_MEMORY(error);
    }
    walk.path[walk.existing] = '\0';
    if (place->kind == PLACE_FILE) {
        place->used_bytes = 512 * (uint64_t)walk.status.st_blocks;
    }
    if (code == 0 && place->kind == PLACE_FOLDER) {
        place->denied = EISDIR;
    } else if (code == 0 && (place->kind == PLACE_FILE || place->kind == PLACE_NEW)) {
        place->denied = access(walk.path, W_OK) == 0 ? 0 : errno;
    }
    return BAIZE_OK;
}

int file_place_compare(const FilePlace *a, const FilePlace *b)
{
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    if (a->inode != b->inode) {
        return a->inode < b->inode ? -1 : 1;
    }
    const unsigned char *left = (const unsigned char *)a->missing;
    const unsigned char *right = (const unsigned char *)b->missing;
    for (; *left == *right && *left != '\0'; ++left) {
        ++right;
    }
    /* The end comes first, then '/', then every other character. */
    return (*left == '/' ? 1 : 2 * *left) - (*right == '/' ? 1 : 2 * *right);
}

bool file_place_covers(const FilePlace *outer, const FilePlace *inner)
{
    size_t length = strlen(outer->missing);
    return outer->device == inner->device && outer->inode == inner->inode &&
           strncmp(outer->missing, inner->missing, length) == 0 &&
           (inner->missing[length] == '\0' || inner->missing[length] == '/');
}

DiskSpace file_disk_space(const char *path)
{
    Walk walk;
    (void)walk_path(&walk, path);
    walk.path[walk.existing] = '\0';
    struct statvfs disk;
    if (statvfs(walk.path, &disk) != 0 || disk.f_blocks == 0 || disk.f_frsize == 0) {
        return (DiskSpace){.free_bytes = UINT64_MAX, .block_bytes = 1};
    }
    /* Network file systems report their transfer size here, not what a small file takes. */
    uint64_t block = disk.f_frsize < 4096 ? disk.f_frsize : 4096;
    return (DiskSpace){.free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize, .block_bytes = block};
}
