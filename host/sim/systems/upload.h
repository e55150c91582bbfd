/* Uploading the buffers that are derived from the host state. */
#pragma once

#include "sim/state/world.h"

/* Uploads what depends on the substep level: counts, fabric and filter coefficients, and tables. */
BaizeStatus upload_substeps(BaizeWorld *world, BaizeError *error);
/* Uploads paths, targets, gravity, wind and substeps, and poses what the paths drive. */
BaizeStatus upload_host_state(BaizeWorld *world, BaizeError *error);
/* Uploads what depends on which particles are pinned: force sum indices and clamped hinges. */
BaizeStatus upload_pins(BaizeWorld *world, BaizeError *error);
/* Launches a kernel as the previous substep would have, to put what it drives in place. */
BaizeStatus upload_replay(BaizeWorld *world, KernelId kernel, BaizeError *error);
