/* The files that a run made in its folder, as a JSON object of their sizes by their names. They are
 * those that its outputs name, so whatever a user has put there is not among them. */
#pragma once

#include <jansson.h>

#include "cli/sweep/paths.h"

/* `order` is as folder_begin takes it, or NULL for no files. A new reference, in the order of the
 * names; or NULL when out of memory. */
json_t *products_list(const Folder *folder, const json_t *order);
bool products_are_whole(const Folder *folder, json_t *products);
/* Whether no output has lost its first frame. A resumed run would not make that again. */
bool products_have_begun(const Folder *folder, const json_t *order);
