/* The files that a run made in its folder, as a JSON object of their sizes by their names. They are
 * those that are no older than its scene, so whatever a user had put there is not among them. */
#ifndef BAIZE_CLI_SWEEP_PRODUCTS_H
#define BAIZE_CLI_SWEEP_PRODUCTS_H

#include "folder.h"

/* A new reference, in the order of the names; or NULL when out of memory. */
json_t *products_list(const Folder *folder);
bool products_are_whole(const Folder *folder, json_t *products);

#endif
