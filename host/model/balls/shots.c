#include "model/balls/shots.h"

#include "base/maths.h"
#include "base/random.h"
#include "motion/trajectory.h"

/* In radii. Noise must not move the cue's tip off the ball. */
#define WIDEST_OFFSET 0.999

Cue cue_of(const BaizeShotDef *shot, double ball_mass, double step)
{
    double sines[2];
    double cosines[2];
    sin_cos_degrees(shot->aim, &sines[0], &cosines[0]);
    sin_cos_degrees(shot->elevation, &sines[1], &cosines[1]);
    Vec3 along = vec3(cosines[0] * cosines[1], -sines[1], -sines[0] * cosines[1]);
    Vec3 right = vec3(sines[0], 0, cosines[0]);
    Vec3 aside = add_scaled(scale(right, shot->offset[0]), cross3(right, along), shot->offset[1]);
    aside = scale(aside, fmin(1, WIDEST_OFFSET * vrsqrt(square(aside))));
    Cue cue = {.speed = fmax(shot->speed, 0) * step,
               .mass_ratio = ball_mass / shot->cue_mass,
               .end_ratio = fmin(ball_mass / shot->end_mass, 1e15),
               .friction = shot->tip_friction,
               .restitution = shot->tip_restitution};
    store3(cue.along, 1, along);
    store3(cue.right, 1, right);
    store3(cue.tip, 1, add_scaled(aside, along, -sqrt(1 - dot3(aside, aside))));
    return cue;
}

BaizeStatus shots_add(Model *model, const BaizeScene *scene, double step, BaizeError *error)
{
    SceneInts *ints = &ARRAY_LAST(model->scene_ints);
    ints->first_shot = (int)model->shots.count;
    ints->shot_count = (int)baize_scene_shot_count(scene);
    for (uint32_t s = 0; s < baize_scene_shot_count(scene); ++s) {
        BaizeShotDef def = *baize_scene_shot(scene, s);
        double *const values[] = {&def.speed, &def.aim, &def.elevation, &def.offset[0],
                                  &def.offset[1]};
        const double noises[] = {def.noise.speed, def.noise.aim, def.noise.elevation,
                                 def.noise.offset[0], def.noise.offset[1]};
        for (uint32_t k = 0; k < COUNT_OF(noises); ++k) {
            *values[k] += noises[k] * random_normal(baize_scene_def(scene)->seed, "shot", s, k);
        }
        Shot shot = {.ball = ints->first_ball + (int)def.ball, .frame = -1};
        if (def.at != BAIZE_AT_REST) {
            double due = ceil(ticks_of(def.at, baize_scene_def(scene)->fps * ints->substeps));
            shot.frame = (int)fmin(floor(due / ints->substeps), INT32_MAX);
            shot.tick = (int)fmod(due, ints->substeps);
        }
        TRY(ARRAY_PUSH(model->shots, shot, error));
        TRY(ARRAY_PUSH(model->cues, cue_of(&def, baize_scene_ball(scene, def.ball)->mass, step),
                       error));
    }
    return BAIZE_OK;
}
