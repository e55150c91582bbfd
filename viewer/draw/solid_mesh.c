/* A globe whose equator and four meridians are doubled, so that solid.vert can pull its octants
 * apart. The seams then become the flat sides of a box, or the barrel of a capsule. */
#include "draw/solid_mesh.h"

#include "gl/programs.h"

enum {
    STEPS = 18, /* in a quarter turn */
    ARC = STEPS + 1,
    COLUMNS = 4 * ARC,
    ROWS = 2 * ARC + 2, /* The first and last close a box's top and bottom. */
    INDEX_COUNT = 6 * COLUMNS * (ROWS - 1),
};

typedef struct GlobePoint {
    vec3s direction;
    vec3s octant;
} GlobePoint;

static float angle_at(int index)
{
    int quarter = index / ARC;
    return GLM_PI_2f * ((float)quarter + (float)(index % ARC) / STEPS);
}

static GlobePoint globe_point(int row, int column)
{
    bool is_lid = row == 0 || row == ROWS - 1;
    float from_top = angle_at(row == 0 ? 0 : row - 1);
    float around = angle_at(column);
    int quarter = column / ARC;
    float x_side = quarter < 2 ? 1 : -1;
    float z_side = quarter == 0 || quarter == 3 ? 1 : -1;
    return (GlobePoint){
        {{sinf(from_top) * sinf(around), cosf(from_top), sinf(from_top) * cosf(around)}},
        {{is_lid ? 0 : x_side, row < ROWS / 2 ? 1 : -1, is_lid ? 0 : z_side}}};
}

static void upload_globe(void)
{
    GlobePoint points[ROWS][COLUMNS];
    uint16_t indices[INDEX_COUNT];
    uint16_t *index = indices;
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            points[row][column] = globe_point(row, column);
            int here = row * COLUMNS + column;
            int next = row * COLUMNS + (column + 1) % COLUMNS;
            const int quad[] = {here, here + COLUMNS, next, next, here + COLUMNS, next + COLUMNS};
            for (int i = 0; row < ROWS - 1 && i < 6; ++i) {
                *index++ = (uint16_t)quad[i];
            }
        }
    }
    context_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    context_new_buffer(GL_ARRAY_BUFFER, points, sizeof points);
    programs_bind_floats(0, 3, sizeof(GlobePoint), offsetof(GlobePoint, direction), 0);
    programs_bind_floats(1, 3, sizeof(GlobePoint), offsetof(GlobePoint, octant), 0);
}

SolidMesh solid_mesh_create(void)
{
    SolidMesh mesh = {.array = context_new_array()};
    upload_globe();
    mesh.instances = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(2, 3, sizeof(Solid), offsetof(Solid, center), 1);
    programs_bind_floats(3, 3, sizeof(Solid), offsetof(Solid, half), 1);
    programs_bind_floats(4, 3, sizeof(Solid), offsetof(Solid, color), 1);
    programs_bind_floats(5, 4, sizeof(Solid), offsetof(Solid, turn), 1);
    programs_bind_floats(6, 3, sizeof(Solid), offsetof(Solid, radius), 1);
    return mesh;
}

void solid_mesh_draw(const SolidMesh *mesh, const Solid *solids, uint32_t count)
{
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *solids), solids, GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, INDEX_COUNT, GL_UNSIGNED_SHORT, NULL, (GLsizei)count);
}
