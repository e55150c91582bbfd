/* Writes frames as Wavefront OBJ files, with one object for each cloth. */
#ifndef BAIZE_IO_OBJ_WRITER_H
#define BAIZE_IO_OBJ_WRITER_H

#include "baize/world.h"

typedef struct ObjWriter ObjWriter;

/* For files that hold `count` cloths, from number `first`. It keeps no pointer to the scene. */
BaizeStatus obj_writer_create(const BaizeScene *scene, uint32_t first, uint32_t count,
                              ObjWriter **writer, BaizeError *error);
void obj_writer_destroy(ObjWriter *writer);

/* Of one file; an estimate. */
uint64_t obj_writer_bytes(const ObjWriter *writer);

/* `xyz` starts at the first cloth's vertices. Cloth that can tear is read from `world`, unless that
 * is NULL. The file appears whole or not at all. */
BaizeStatus obj_writer_write(ObjWriter *writer, const char *path, const float *xyz,
                             BaizeWorld *world, BaizeError *error);

#endif
