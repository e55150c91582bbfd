/* The search for contact pairs. Each shape has its own order of work, on the same tests, and gives
 * fit_patch_run, search_leaves, find_changed_patches and ccd_changed_patches. */
#pragma once

/* An embedded program has each header only once, so those that both shapes use come first. */
#include "kernels/contact/broad_phase.h"
#include "kernels/contact/narrow_phase.h"
#include "kernels/contact/normal_cone.h"
#include "kernels/contact/patch_frame.h"

#if GPU_SHAPE
#include "kernels/contact/gpu_shape/search.h"
#else
#include "kernels/contact/cpu_shape/search.h"
#endif
