/* The files that a run made, as a JSON object that maps names to sizes. Only files that its outputs
 * name are listed, never a user's own. */
#pragma once

#include <jansson.h>

#include "cli/sweep/paths.h"

/* `manifest` is as folder_begin takes it, or NULL for no files. A new reference, in the order of
 * the names; or NULL when out of memory. */
json_t *output_files_list(const Folder *folder, const json_t *manifest);
bool output_files_are_complete(const Folder *folder, json_t *files);
/* Whether no output has lost its first frame. A resumed run would not make that again. */
bool output_files_have_first_frame(const Folder *folder, const json_t *manifest);
