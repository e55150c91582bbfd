/* The kernels for balls against cloth and mesh colliders. They branch too much to gain from lanes.
 */
#include "kernels/balls/fill_grid.cl"
#include "kernels/balls/triangle_contacts.cl"
