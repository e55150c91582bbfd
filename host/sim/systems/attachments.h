/* Taking hold and letting go. */
#pragma once

#include "sim/state/world.h"

/* What these make needs freeing also after a failure. */
BaizeStatus attachments_create(BaizeWorld *world, const BaizeScene *const *scenes,
                               BaizeError *error);
/* These add nothing if they fail. Paths come from path_adopt, and `cloth` is the world's number. */
BaizeStatus attachments_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t cloth,
                                BaizeError *error);
BaizeStatus attachments_add_body(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                 const BaizePathDef *path, BaizeError *error);
/* Takes hold and lets go of what is due, and brings the device up to date. */
BaizeStatus attachments_update(BaizeWorld *world, BaizeError *error);
/* Gives every pinned particle its mass back, until the next update. */
BaizeStatus attachments_unpin(BaizeWorld *world, BaizeError *error);
