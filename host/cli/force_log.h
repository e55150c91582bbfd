/* The CSV of the forces on pins and colliders. */
#ifndef BAIZE_CLI_FORCE_LOG_H
#define BAIZE_CLI_FORCE_LOG_H

#include "baize/world.h"

#include "out_file.h"

/* About how large it is with this many frames in it. */
uint64_t force_log_bytes(const BaizeScene *scene, uint64_t frame_count);

/* Replaces the file, and writes the heading. */
BaizeStatus force_log_begin(OutFile *file, const char *path, BaizeError *error);

/* Adds the frame that the world has just finished. The world must measure forces. */
BaizeStatus force_log_add(OutFile *file, const BaizeScene *scene, BaizeWorld *world,
                          BaizeError *error);

#endif
