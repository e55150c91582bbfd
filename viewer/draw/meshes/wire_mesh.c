/* A tube, which wire.vert bends into each shape. */
#include "draw/meshes/wire_mesh.h"

enum {
    RINGS = 161,
    SIDES = 8,
    INDEX_COUNT = 6 * SIDES * (RINGS - 1),
};

static void upload_tube(void)
{
    vec2s coordinates[RINGS][SIDES]; /* 0 to 1 along it, and radians round it */
    uint16_t indices[INDEX_COUNT];
    uint16_t *index = indices;
    for (int ring = 0; ring < RINGS; ++ring) {
        for (int side = 0; side < SIDES; ++side) {
            coordinates[ring][side] =
                (vec2s){{(float)ring / (RINGS - 1), 2 * GLM_PIf * (float)side / SIDES}};
            int here = ring * SIDES + side;
            int next = ring * SIDES + (side + 1) % SIDES;
            const int quad[] = {here, next, here + SIDES, next, next + SIDES, here + SIDES};
            for (int i = 0; ring < RINGS - 1 && i < 6; ++i) {
                *index++ = (uint16_t)quad[i];
            }
        }
    }
    context_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    context_new_buffer(GL_ARRAY_BUFFER, coordinates, sizeof coordinates);
    programs_bind_floats(0, 2, sizeof(vec2s), 0, 0);
}

WireMesh wire_mesh_create(void)
{
    WireMesh mesh = {.array = context_new_array()};
    upload_tube();
    mesh.instances = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(1, 4, sizeof(Wire), offsetof(Wire, ends[0]), 1);
    programs_bind_floats(2, 4, sizeof(Wire), offsetof(Wire, ends[1]), 1);
    programs_bind_floats(3, 2, sizeof(Wire), offsetof(Wire, rest_length), 1);
    glEnableVertexAttribArray(4);
    glVertexAttribIPointer(4, 3, GL_UNSIGNED_INT, sizeof(Wire),
                           buffer_offset(offsetof(Wire, vertices)));
    glVertexAttribDivisor(4, 1);
    return mesh;
}

void wire_mesh_draw(const WireMesh *mesh, const Programs *programs, const Wires *wires,
                    vec3s gravity)
{
    if (wires->count == 0) {
        return;
    }
    glUniform3fv(programs_uniform(programs, "down"), 1, glms_vec3_normalize(gravity).raw);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(wires->count * sizeof(Wire)), wires->items,
                 GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, INDEX_COUNT, GL_UNSIGNED_SHORT, NULL,
                            (GLsizei)wires->count);
}
