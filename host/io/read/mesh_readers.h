/* The formats that baize_mesh_load reads. Each reader may overwrite the contents that it is given,
 * and uses `path` only in messages. */
#pragma once

#include "baize/mesh.h"

/* `text` is as text_file_decode leaves it. */
BaizeStatus obj_read(const char *path, char *text, BaizeMesh **mesh, BaizeError *error);

/* `data` starts with the word "ply", and has a NUL after its `size` bytes. */
BaizeStatus ply_read(const char *path, char *data, size_t size, BaizeMesh **mesh,
                     BaizeError *error);
