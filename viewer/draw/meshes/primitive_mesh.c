/* A UV sphere whose equator and four meridians are doubled, so that primitive.vert can move its
 * octants apart. The seams then become the flat sides of a box, or the cylinder of a capsule.
 *
 * An impostor is a cone that primitive.vert turns to the eye and primitive.frag shades as a sphere.
 */
#include "draw/meshes/primitive_mesh.h"

/* Radii in pixels, up to which a mesh is within half a pixel of a circle. */
#define COARSE_PIXELS 50.0F
#define IMPOSTOR_PIXELS 6.0F

enum {
    FINE_STEPS = 18, /* in a quarter turn */
    COARSE_STEPS = 6,
    MAX_POINTS = 4 * (FINE_STEPS + 1) * (2 * FINE_STEPS + 4),
    IMPOSTOR_SIDES = 8,
    BATCH = 512,
};

typedef struct GlobePoint {
    vec3s direction;
    vec3s octant;
} GlobePoint;

/* `arc` is the number of points in a quarter turn. */
static float angle_at(int index, int arc)
{
    int quarter = index / arc;
    return GLM_PI_2f * ((float)quarter + (float)(index % arc) / (float)(arc - 1));
}

/* The first and last rows close a box's top and bottom. */
static GlobePoint globe_point(int row, int column, int arc)
{
    bool is_lid = row == 0 || row == 2 * arc + 1;
    float from_top = angle_at(row == 0 ? 0 : row - 1, arc);
    float around = angle_at(column, arc);
    int quarter = column / arc;
    float x_side = quarter < 2 ? 1 : -1;
    float z_side = quarter == 0 || quarter == 3 ? 1 : -1;
    return (GlobePoint){
        {{sinf(from_top) * sinf(around), cosf(from_top), sinf(from_top) * cosf(around)}},
        {{is_lid ? 0 : x_side, row <= arc ? 1 : -1, is_lid ? 0 : z_side}}};
}

static GLsizei upload(const GlobePoint *points, int point_count, const uint16_t *indices,
                      int index_count)
{
    context_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, (size_t)index_count * sizeof *indices);
    context_new_buffer(GL_ARRAY_BUFFER, points, (size_t)point_count * sizeof *points);
    programs_bind_floats(0, 3, sizeof(GlobePoint), offsetof(GlobePoint, direction), 0);
    programs_bind_floats(1, 3, sizeof(GlobePoint), offsetof(GlobePoint, octant), 0);
    return index_count;
}

static GLsizei upload_globe(int steps)
{
    int arc = steps + 1;
    int columns = 4 * arc;
    int rows = 2 * arc + 2;
    GlobePoint points[MAX_POINTS];
    uint16_t indices[6 * MAX_POINTS];
    int count = 0;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            int here = row * columns + column;
            int next = row * columns + (column + 1) % columns;
            points[here] = globe_point(row, column, arc);
            const int quad[] = {here, here + columns, next, next, here + columns, next + columns};
            for (int i = 0; row < rows - 1 && i < 6; ++i) {
                indices[count++] = (uint16_t)quad[i];
            }
        }
    }
    return upload(points, rows * columns, indices, count);
}

static GLsizei upload_impostor(void)
{
    const float rim = 1.05F; /* for the area of the circle */
    GlobePoint points[IMPOSTOR_SIDES + 1] = {[IMPOSTOR_SIDES].direction.z = 1};
    uint16_t indices[IMPOSTOR_SIDES][3];
    for (int i = 0; i < IMPOSTOR_SIDES; ++i) {
        float angle = 2 * GLM_PIf * (float)i / IMPOSTOR_SIDES;
        points[i].direction = (vec3s){{rim * cosf(angle), rim * sinf(angle), 0}};
        indices[i][0] = IMPOSTOR_SIDES;
        indices[i][1] = (uint16_t)i;
        indices[i][2] = (uint16_t)((i + 1) % IMPOSTOR_SIDES);
    }
    return upload(points, IMPOSTOR_SIDES + 1, *indices, 3 * IMPOSTOR_SIDES);
}

PrimitiveMesh primitive_mesh_create(void)
{
    PrimitiveMesh mesh = {.instances = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0)};
    for (Detail detail = 0; detail < DETAIL_COUNT; ++detail) {
        mesh.arrays[detail] = context_new_array();
        mesh.index_counts[detail] =
            detail == DETAIL_IMPOSTOR
                ? upload_impostor()
                : upload_globe(detail == DETAIL_FINE ? FINE_STEPS : COARSE_STEPS);
        glBindBuffer(GL_ARRAY_BUFFER, mesh.instances);
        programs_bind_floats(2, 3, sizeof(Primitive), offsetof(Primitive, center), 1);
        programs_bind_floats(3, 3, sizeof(Primitive), offsetof(Primitive, half), 1);
        programs_bind_floats(4, 3, sizeof(Primitive), offsetof(Primitive, color), 1);
        programs_bind_floats(5, 4, sizeof(Primitive), offsetof(Primitive, rotation), 1);
        programs_bind_floats(6, 4, sizeof(Primitive), offsetof(Primitive, radius), 1);
    }
    return mesh;
}

/* DETAIL_COUNT for one that cannot be seen. `scale` is what the matrix magnifies x and y by. */
static Detail detail_of(const Primitive *primitive, const mat4s *to_clip, vec2s scale, int height,
                        bool is_many)
{
    if (primitive->polish == 0) {
        return DETAIL_FINE;
    }
    vec4s clip = glms_mat4_mulv(*to_clip, glms_vec4(primitive->center, 1));
    if (primitive->is_hidden || fabsf(clip.x) > clip.w + primitive->radius * (1 + scale.x) ||
        fabsf(clip.y) > clip.w + primitive->radius * (1 + scale.y)) {
        return DETAIL_COUNT;
    }
    float pixels = primitive->radius * scale.y * (float)height / (2 * fabsf(clip.w));
    return pixels > COARSE_PIXELS                               ? DETAIL_FINE
           : pixels > (is_many ? 2.0F : 0.5F) * IMPOSTOR_PIXELS ? DETAIL_COARSE
                                                                : DETAIL_IMPOSTOR;
}

static void draw_batch(const PrimitiveMesh *mesh, const Programs *programs, Detail detail,
                       const Primitive *primitives, int count)
{
    if (count == 0) {
        return;
    }
    glUniform1i(programs_uniform(programs, "is_impostor"), detail == DETAIL_IMPOSTOR);
    glBindVertexArray(mesh->arrays[detail]);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->instances);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *primitives, primitives,
                 GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, mesh->index_counts[detail], GL_UNSIGNED_SHORT, NULL,
                            count);
}

void primitive_mesh_draw(const PrimitiveMesh *mesh, const Programs *programs,
                         const Primitive *primitives, uint32_t count, const mat4s *to_clip,
                         int height)
{
    mat4s rows = glms_mat4_transpose(*to_clip);
    vec2s scale = {
        {glms_vec3_norm(glms_vec3(rows.col[0])), glms_vec3_norm(glms_vec3(rows.col[1]))}};
    Primitive batches[DETAIL_COUNT][BATCH];
    int counts[DETAIL_COUNT] = {0};
    for (uint32_t i = 0; i < count; ++i) {
        Detail detail = detail_of(&primitives[i], to_clip, scale, height, count > MANY_PRIMITIVES);
        if (detail == DETAIL_COUNT) {
            continue;
        }
        batches[detail][counts[detail]++] = primitives[i];
        if (counts[detail] == BATCH) {
            draw_batch(mesh, programs, detail, batches[detail], BATCH);
            counts[detail] = 0;
        }
    }
    for (Detail detail = 0; detail < DETAIL_COUNT; ++detail) {
        draw_batch(mesh, programs, detail, batches[detail], counts[detail]);
    }
}
