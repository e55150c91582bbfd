#include "scene/cloth/grid.h"

#include <string.h>

#include "mesh/mesh.h"

BaizeStatus grid_topology(uint32_t columns, uint32_t rows, BaizeMesh **mesh, BaizeError *error)
{
    BaizeMeshDef counts = {.vertex_count = columns * rows,
                           .face_count = (columns - 1) * (rows - 1),
                           .uv_count = columns * rows};
    TRY(mesh_allocate(&counts, 4 * (size_t)counts.face_count, mesh, error));
    BaizeMesh *grid = *mesh;
    for (uint32_t vertex = 0; vertex < counts.vertex_count; ++vertex) {
        uint32_t row = vertex / columns;
        grid->uvs[2 * (size_t)vertex] = (vertex % columns) / (columns - 1.0);
        grid->uvs[2 * (size_t)vertex + 1] = row / (rows - 1.0);
    }
    for (uint32_t face = 0; face < counts.face_count; ++face) {
        uint32_t first = face + face / (columns - 1);
        const uint32_t quad[] = {first, first + columns, first + columns + 1, first + 1};
        memcpy(grid->corners + 4 * (size_t)face, quad, sizeof quad);
        memcpy(grid->corner_uvs + 4 * (size_t)face, quad, sizeof quad);
        grid->face_starts[face + 1] = 4 * (face + 1);
    }
    return BAIZE_OK;
}
