/* Continuing a USD file from before meshes had tracks for their extent and their tears. */
#pragma once

#include "io/write/usd_prims.h"

typedef struct UsdUpgrade {
    const char *path;
    const char *stage; /* today's text, with its tracks empty */
    const UsdAttributes *attributes;
    const BaizeScene *cloths;
    uint32_t first_frame; /* of the file */
} UsdUpgrade;

/* Gives the stage with the file's samples in it, for the caller to read and close. The file is left
 * as it is. It holds no tears, so its frames get none. */
BaizeStatus usd_upgrade(const UsdUpgrade *upgrade, FILE **upgraded, BaizeError *error);
