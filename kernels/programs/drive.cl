/* The kernels for paths, soft pins and the scene's own springs. */
#include "../drive.cl"
#include "../pull_pins.cl"
#include "../pull_ties.cl"

DRIVE_KERNELS(EXPORT_KERNEL)
