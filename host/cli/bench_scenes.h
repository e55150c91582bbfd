/* The benchmark's scenes. Other solvers are timed on the same ones, so they must not change.
 *
 * Both have a 1 m square of 0.2 kg/m^2, lying flat, with rigid structural, shear and bend springs.
 *   hang    pinned along row 0, it swings down under gravity
 *   drape   it falls from 0.35 m on a sphere of radius 0.25 m at the origin */
#ifndef BAIZE_CLI_BENCH_SCENES_H
#define BAIZE_CLI_BENCH_SCENES_H

#include "baize/scene.h"

/* `size` is the particles along a side. Destroy *scene after a failure too. */
BaizeStatus bench_scene_create(const char *name, uint32_t size, uint32_t substeps,
                               BaizeScene **scene, BaizeError *error);

#endif
