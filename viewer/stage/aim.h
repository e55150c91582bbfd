/* What is drawn while a shot is aimed or a ball is moved: a cue, lines, and a ghost of the ball. */
#pragma once

#include "stage/geometry/primitives.h"
#include "stage/geometry/strokes.h"
#include "stage/geometry/table.h"

/* Zeroed, it shows nothing. */
typedef struct Aim {
    Facets cue;
    Strokes lines;
    Primitive ghost;
    bool has_ghost;
    uint64_t revision; /* differs whenever it has changed */
} Aim;

void aim_clear(Aim *aim);
/* The lines are straight: they leave out squirt, swerve and throw. */
void aim_show_shot(Aim *aim, const Table *table, const Primitive *balls, uint32_t ball_count,
                   const BaizeShotDef *shot);
void aim_show_ghost(Aim *aim, const Primitive *ball, vec3s center);
void aim_free(Aim *aim);
