/* The kernels that only a viewer needs. */
#include "../drag_held.cl"
#include "../fill_display.cl"

DISPLAY_KERNELS(EXPORT_KERNEL)
