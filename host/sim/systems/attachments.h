/* Attaching and detaching pins and paths. A hard pin makes a particle kinematic by setting its
 * inverse mass to 0, and restores the mass when it detaches. */
#pragma once

#include "sim/state/world.h"

/* Fills the host state from the scenes. It must be freed even after a failure. */
BaizeStatus attachments_create(BaizeWorld *world, const BaizeScene *const *scenes,
                               BaizeError *error);
/* Adds a pin, with a path from path_adopt, to the world's `cloth`; or nothing if it fails. */
BaizeStatus attachments_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t cloth,
                                BaizeError *error);
/* Adds a path, from path_adopt, to a collider or a ball that has none; or nothing if it fails. */
BaizeStatus attachments_add_body(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                 const BaizePathDef *path, BaizeError *error);
/* Attaches and detaches whatever is due, and uploads the host state. */
BaizeStatus attachments_update(BaizeWorld *world, BaizeError *error);
/* Restores the mass of every pinned particle, until the next attachments_update. */
BaizeStatus attachments_unpin(BaizeWorld *world, BaizeError *error);
