/* Chooses a scene's substep counts, and softens what is unstable if it has too few.
 *
 * Elastic springs are integrated explicitly. By Gershgorin's theorem that is stable, however the
 * cloth is stretched or crumpled, if every particle has
 *
 *     (1 + 2 LOOK_AHEAD) h^2 sum(k) / m + 2 h sum(c) / m < 2,
 *
 * summed over its springs. For rigid springs see model/cloth/springs/rigid_springs.c, and for
 * fabrics model/cloth/fabric/limits.h. */
#pragma once

#include "model/cloth/sheet.h"

/* Fills `range`, limits the sheets' stiffness and damping to suit it, and warns if it must. */
BaizeStatus substeps_choose(Model *model, const BaizeScene *scene, Sheet *sheets,
                            SubstepRange *range, BaizeError *error);
/* The substeps per second that rigid springs need even under no load. */
double unloaded_rate(const BaizeScene *scene, const Sheet *sheets);
