/* The substeps that a fabric needs, and what gives when it has fewer.
 *
 * A particle's loads add up to a bound w^2 on the square of its fastest vibration. With a damping
 * time t, the step h is stable if  w^2 (h^2 + 2 h (t + LOOK_AHEAD h)) < 4  everywhere.
 *
 * The Chebyshev filter lifts that limit from stretching, and in part from bending. */
#pragma once

#include "model/cloth/sheet.h"

BaizeStatus grid_find_loads(Sheet *sheet, BaizeError *error);
BaizeStatus fabric_find_bounds(Sheet *sheet, BaizeError *error);
/* The square of the fastest vibration that a step bears. */
double fabric_room(const Sheet *sheet, double step);
/* Substeps a second, and what asks for them. */
double fabric_rate(const Sheet *sheet, bool is_filtered, const char **cause);
/* Sets the strengths, and warns of what they soften. */
BaizeStatus fabric_limit(Model *model, Sheet *sheet, double fps, uint32_t substeps,
                         BaizeError *error);
/* Likewise, with no filter and nothing softened. */
double fabric_plain_rate(const Sheet *sheet);
