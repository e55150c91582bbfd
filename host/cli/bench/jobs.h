/* The scenes of `baize bench` that are like real jobs: a preset fabric in air, with the solver's
 * default settings. Each fills an empty scene. */
#pragma once

#include "baize/scene.h"

/* What the scene of the dress is to be created with. Its seams are shut after 1 s. */
#define BENCH_DRESS_FPS 25
#define BENCH_DRESS_PREROLL 1.4

BaizeStatus bench_build_cotton(BaizeScene *scene, uint32_t size, BaizeError *error);
BaizeStatus bench_build_cover(BaizeScene *scene, uint32_t size, BaizeError *error);
BaizeStatus bench_build_dress(BaizeScene *scene, uint32_t size, BaizeError *error);
