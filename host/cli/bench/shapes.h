/* The meshes that `baize bench` generates. None needs a function that C libraries round
 * differently. */
#pragma once

#include "baize/mesh.h"

/* Maps a vertex of the unit shape to its final position. */
typedef void BenchDeform(const void *context, double point[3]);

/* Within 0.03 of sin(2 pi turns), and as smooth in its slope. */
double bench_wave(double turns);

/* The unstructured unit square of mesh.h, with size x size vertices. `deform` may be NULL. */
BaizeStatus bench_sheet_create(uint32_t size, BenchDeform *deform, const void *context,
                               BaizeMesh **mesh, BaizeError *error);

/* A closed unit sphere with poles on y, and between them `size` rings of `size` vertices. */
BaizeStatus bench_sphere_create(uint32_t size, BenchDeform *deform, const void *context,
                                BaizeMesh **mesh, BaizeError *error);
