#include "scene/cloth/placement.h"

Placement placement_of(const BaizeClothDef *cloth)
{
    return (Placement){.cloth = cloth, .rotation = rotation_from_degrees(cloth->rotate)};
}

/* Measured from the middle, so that a grid is exactly symmetric and its ends are at size / 2. */
static double grid_coordinate(double size, uint32_t index, uint32_t count)
{
    double cells = count - 1;
    return size * ((index - cells / 2) / cells);
}

void placement_vertex(const Placement *placement, uint32_t vertex, double position[3])
{
    const BaizeClothDef *cloth = placement->cloth;
    double local[3] = {0, 0, 0};
    if (cloth->mesh != NULL) {
        const double *given = baize_mesh_def(cloth->mesh)->positions + 3 * (size_t)vertex;
        for (int axis = 0; axis < 3; ++axis) {
            local[axis] = given[axis];
        }
    } else {
        uint32_t columns = cloth->grid_particles[0];
        local[0] = grid_coordinate(cloth->grid_size[0], vertex % columns, columns);
        local[2] = grid_coordinate(cloth->grid_size[1], vertex / columns, cloth->grid_particles[1]);
    }
    for (int axis = 0; axis < 3; ++axis) {
        local[axis] *= cloth->scale;
    }
    rotation_apply(&placement->rotation, local, position);
    for (int axis = 0; axis < 3; ++axis) {
        position[axis] += cloth->translate[axis];
    }
}
