/* How many substeps a scene needs, and what must give when it has fewer.
 *
 * Elastic springs are integrated explicitly. By Gershgorin's theorem that is stable, however the
 * cloth is stretched or crumpled, if every particle has
 *
 *     (1 + 2 LOOK_AHEAD) h^2 sum(k) / m + 2 h sum(c) / m < 2,
 *
 * summed over its springs. Rigid springs have model/cloth/springs/rigid_springs.c, and fabrics
 * model/cloth/fabric/limits.c. */
#pragma once

#include "model/cloth/sheet.h"

/* Picks a scene's substeps, sets its sheets' limits, and warns of what
 * they soften. */
BaizeStatus substeps_choose(Model *model, const BaizeScene *whole, Sheet *sheets,
                            SubstepRange *range, BaizeError *error);
/* The substeps a second that rigid cloth needs however little it bears. */
double unloaded_rate(const BaizeScene *scene, const Sheet *sheets);
