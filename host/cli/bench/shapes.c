#include "cli/bench/shapes.h"

#include <math.h>
#include <stdlib.h>

#include "cli/bench/mesh.h"
#include "cli/common/status.h"

#define LARGEST_MESH 16384

/* A triangle wave, with its corners rounded by a cubic. */
double bench_wave(double turns)
{
    double line = 1 - 4 * fabs(turns + 0.25 - floor(turns + 0.25) - 0.5);
    return line * (3 - line * line) / 2;
}

/* About the cosine and the sine, and on the unit circle. */
static void circle_point(double turns, double point[2])
{
    double x = bench_wave(turns + 0.25);
    double y = bench_wave(turns);
    double length = sqrt(x * x + y * y);
    point[0] = x / length;
    point[1] = y / length;
}

/* The rings go upwards, and the two poles come after them. */
static void fill_sphere(uint32_t size, double *positions, uint32_t *corners)
{
    uint32_t bottom = size * size;
    uint32_t top = bottom + 1;
    positions[3 * (size_t)bottom + 1] = -1;
    positions[3 * (size_t)top + 1] = 1;
    for (uint32_t ring = 0; ring < size; ++ring) {
        double latitude[2];
        circle_point(0.5 * (ring + 1) / (size + 1) - 0.25, latitude);
        for (uint32_t i = 0; i < size; ++i) {
            double longitude[2];
            circle_point((double)i / size, longitude);
            uint32_t v = ring * size + i;
            positions[3 * (size_t)v] = latitude[0] * longitude[0];
            positions[3 * (size_t)v + 1] = latitude[1];
            positions[3 * (size_t)v + 2] = latitude[0] * longitude[1];

            uint32_t next = ring * size + (i + 1) % size;
            uint32_t above = ring + 1 < size ? v + size : top;
            uint32_t below = ring > 0 ? next - size : bottom;
            const uint32_t triangles[6] = {v, above, next, v, next, below};
            for (int k = 0; k < 6; ++k) {
                *corners++ = triangles[k];
            }
        }
    }
}

typedef struct PlainShape {
    void (*fill)(uint32_t size, double *positions, uint32_t *corners);
    uint32_t size;
    uint32_t vertex_count;
    uint32_t triangle_count;
} PlainShape;

static BaizeStatus create_deformed(PlainShape shape, BenchDeform *deform, const void *context,
                                   BaizeMesh **mesh, BaizeError *error)
{
    if (shape.size > LARGEST_MESH) {
        return FAIL_USAGE(error, "--size is %u; the mesh can have %d at most", shape.size,
                          LARGEST_MESH);
    }
    double *positions = calloc(shape.vertex_count, 3 * sizeof *positions);
    uint32_t *corners = calloc(shape.triangle_count, 3 * sizeof *corners);
    BaizeStatus status = positions && corners ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        shape.fill(shape.size, positions, corners);
        for (size_t v = 0; deform && v < shape.vertex_count; ++v) {
            deform(context, &positions[3 * v]);
        }
        BaizeMeshDef def = BAIZE_MESH_DEF_INIT;
        def.vertex_count = shape.vertex_count;
        def.face_count = shape.triangle_count;
        def.positions = positions;
        def.corners = corners;
        status = baize_mesh_create(&def, mesh, error);
    }
    free(positions);
    free(corners);
    return status;
}

BaizeStatus bench_sheet_create(uint32_t size, BenchDeform *deform, const void *context,
                               BaizeMesh **mesh, BaizeError *error)
{
    PlainShape square = {bench_fill_mesh, size, size * size, 2 * (size - 1) * (size - 1)};
    return create_deformed(square, deform, context, mesh, error);
}

BaizeStatus bench_sphere_create(uint32_t size, BenchDeform *deform, const void *context,
                                BaizeMesh **mesh, BaizeError *error)
{
    PlainShape sphere = {fill_sphere, size, size * size + 2, 2 * size * size};
    return create_deformed(sphere, deform, context, mesh, error);
}
