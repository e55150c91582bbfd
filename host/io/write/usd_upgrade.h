/* Continues a USD file from an earlier release, in which extents and face indices were not
 * animated. */
#pragma once

#include "io/write/usd_prims.h"

typedef struct UsdUpgrade {
    const char *path;
    const char *stage; /* the current layout, with no time samples */
    const UsdAttributes *attributes;
    const BaizeScene *cloths;
    uint32_t first_frame; /* of the file */
} UsdUpgrade;

/* Gives the stage with the file's samples in it, for the caller to read and close. The file is left
 * as it is. It holds no tears, so its frames get none. */
BaizeStatus usd_upgrade(const UsdUpgrade *upgrade, FILE **upgraded, BaizeError *error);
