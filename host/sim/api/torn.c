#include "sim/api/torn.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/mesh.h"

/* With `moves`, it reads the moves instead of the positions. */
static BaizeStatus read_slots(BaizeWorld *world, bool moves, Torn *torn, BaizeError *error)
{
    Backend *backend = world->backend;
    size_t stride = (size_t)world->model.stride;
    size_t link_bytes = backend->buffer_bytes[BUFFER_triangle_links];
    *torn = (Torn){calloc(3 * stride, sizeof *torn->positions), malloc(link_bytes)};
    if (torn->positions == NULL || torn->links == NULL) {
        return FAIL_MEMORY(error);
    }
    void *data = NULL;
    const BufferId parts[] = {moves ? BUFFER_move : BUFFER_position, BUFFER_low};
    for (size_t part = 0; part < COUNT_OF(parts) - moves; ++part) {
        TRY(backend->ops->map(backend, parts[part], ACCESS_READ, &data, error));
        for (size_t i = 0; i < 3 * stride; ++i) {
            torn->positions[i] += backend_real(backend, data, i % 3 * stride + i / 3);
        }
        TRY(backend->ops->unmap(backend, parts[part], data, error));
    }
    TRY(backend->ops->map(backend, BUFFER_triangle_links, ACCESS_READ, &data, error));
    memcpy(torn->links, data, link_bytes);
    return backend->ops->unmap(backend, BUFFER_triangle_links, data, error);
}

BaizeStatus torn_read(BaizeWorld *world, Torn *torn, BaizeError *error)
{
    return read_slots(world, false, torn, error);
}

void torn_free(Torn *torn)
{
    free(torn->positions);
    free(torn->links);
}

/* `mesh` has capacity for an extra vertex at every corner. `numbers` starts zeroed, and maps each
 * torn-off slot to its new vertex. */
static void gather_mesh(const BaizeWorld *world, uint32_t cloth, Torn torn, uint32_t *numbers,
                        BaizeMesh *mesh)
{
    const Model *model = &world->model;
    const ClothPlan *plan = &model->cloth_plans.items[cloth];
    uint32_t count = plan->torn->def.vertex_count;
    const int *slots = model->vertex_slots.items + (model->cloth_ends.items[cloth] - count);
    for (size_t v = 0; v < count; ++v) {
        memcpy(mesh->positions + 3 * v, torn.positions + 3 * (size_t)slots[v], 3 * sizeof(double));
    }
    for (size_t k = 0; k < plan->corner_links.count; ++k) {
        int slot = torn.links[plan->corner_links.items[k]];
        uint32_t vertex = plan->torn->corners[k];
        if (slot != slots[vertex] && numbers[slot] == 0) {
            memcpy(mesh->positions + 3 * (size_t)count, torn.positions + 3 * (size_t)slot,
                   3 * sizeof(double));
            numbers[slot] = count++;
        }
        mesh->corners[k] = slot == slots[vertex] ? vertex : numbers[slot];
        mesh->face_starts[k / 3 + 1] = (uint32_t)k + 1;
    }
    mesh->def.vertex_count = count;
    if (mesh->def.uv_count > 0) {
        memcpy(mesh->uvs, plan->torn->uvs, 2 * sizeof(double) * mesh->def.uv_count);
        memcpy(mesh->corner_uvs, plan->torn->corner_uvs,
               plan->corner_links.count * sizeof(uint32_t));
    }
}

BaizeStatus torn_mesh_read(BaizeWorld *world, uint32_t cloth, bool velocities, BaizeMesh **mesh,
                           BaizeError *error)
{
    const ClothPlan *plan = &world->model.cloth_plans.items[cloth];
    BaizeMeshDef capacity = plan->torn->def;
    capacity.vertex_count += (uint32_t)plan->corner_links.count;
    Torn torn = {0};
    uint32_t *numbers = calloc((size_t)world->model.stride, sizeof *numbers);
    BaizeStatus status =
        numbers != NULL ? read_slots(world, velocities, &torn, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = mesh_allocate(&capacity, plan->corner_links.count, mesh, error);
    }
    if (status == BAIZE_OK) {
        gather_mesh(world, cloth, torn, numbers, *mesh);
        for (size_t i = 0; velocities && i < 3 * (size_t)(*mesh)->def.vertex_count; ++i) {
            (*mesh)->positions[i] /= world_substep_seconds(world, plan->ints.scene);
        }
    }
    free(numbers);
    torn_free(&torn);
    return status;
}

BaizeStatus baize_world_read_torn_mesh(BaizeWorld *world, uint32_t cloth, BaizeMesh **mesh,
                                       BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(mesh, error);
    *mesh = NULL;
    TRY(check_index("cloth", cloth, world->model.cloth_plans.count, error));
    return world->model.cloth_plans.items[cloth].torn != NULL
               ? torn_mesh_read(world, cloth, false, mesh, error)
               : BAIZE_OK;
}

BaizeStatus baize_world_count_tears(BaizeWorld *world, uint32_t *count, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(count, error);
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(tear_counts)));
    *count = 0;
    for (size_t cloth = 0; cloth < world->model.cloth_plans.count; ++cloth) {
        *count += mapped.tear_counts[cloth];
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}
