/* The mouse joint and the vertex buffer, which only a viewer needs. */
#include "kernels/constraints/mouse_joint.cl"
#include "kernels/display/fill_display.cl"
