#include "scene/balls/shot.h"

#include "scene/limits.h"
#include "scene/scene.h"

#define MAX_SPEED 100 /* m/s */

static BaizeStatus check_noise(const BaizeShotNoise *noise, BaizeError *error)
{
    TRY(scene_check_number(noise->speed, (Range){0, MAX_SPEED, " m/s"}, "noise.speed", error));
    TRY(scene_check_number(noise->aim, (Range){0, 360, " degrees"}, "noise.aim", error));
    TRY(scene_check_number(noise->elevation, (Range){0, 90, " degrees"}, "noise.elevation", error));
    return scene_check_numbers(noise->offset, 2, (Range){0, 1, " radii"}, "noise.offset", error);
}

BaizeStatus shot_check(const BaizeShotDef *shot, BaizeError *error)
{
    if (shot->at != BAIZE_AT_REST) {
        Range range = RANGE_TIME;
        range.unit = " s, or rest";
        TRY(scene_check_number(shot->at, range, "at", error));
    }
    TRY(scene_check_number(shot->speed, (Range){1e-6, MAX_SPEED, " m/s"}, "speed", error));
    TRY(scene_check_number(shot->aim, RANGE_ANGLE, "aim", error));
    TRY(scene_check_number(shot->elevation, (Range){0, 90, " degrees"}, "elevation", error));
    const double *offset = shot->offset;
    if (!(offset[0] * offset[0] + offset[1] * offset[1] < 1)) {
        return FAIL_KEY(error, "offset",
                        "offset is [%.12g, %.12g], which misses the ball; it is in radii, so keep "
                        "side^2 + up^2 under 1",
                        offset[0], offset[1]);
    }
    TRY(check_noise(&shot->noise, error));
    TRY(scene_check_number(shot->cue_mass, (Range){1e-6, 1e6, " kg"}, "cue_mass", error));
    TRY(scene_check_amount(shot->end_mass, (Range){1e-9, 1e6, " kg"}, "end_mass", error));
    TRY(scene_check_number(shot->tip_friction, RANGE_FRICTION, "tip_friction", error));
    return scene_check_number(shot->tip_restitution, RANGE_RESTITUTION, "tip_restitution", error);
}

static BaizeStatus check_order(const BaizeScene *scene, double at, BaizeError *error)
{
    if (at == BAIZE_AT_REST) {
        return BAIZE_OK;
    }
    size_t i = scene->shots.count;
    while (i > 0 && scene->shots.items[i - 1].at == BAIZE_AT_REST) {
        --i;
    }
    if (i > 0 && at < scene->shots.items[i - 1].at) {
        return FAIL_KEY(
            error, "at",
            "at is %.12g s, but shot %zu is at %.12g s; list shots in the order of time", at, i - 1,
            scene->shots.items[i - 1].at);
    }
    return BAIZE_OK;
}

BaizeStatus baize_scene_add_shot(BaizeScene *scene, const BaizeShotDef *def, BaizeError *error)
{
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    TRY(scene_adopt(scene, &shot, def, "BaizeShotDef", error));
    if (shot.ball >= scene->balls.count) {
        return FAIL_KEY(error, "ball", "ball is %u, but the scene has %zu, counted from 0",
                        shot.ball, scene->balls.count);
    }
    TRY(shot_check(&shot, error));
    TRY(check_order(scene, shot.at, error));
    TRY(scene_keep_name(scene, &shot.name, error));
    return ARRAY_PUSH(scene->shots, shot, error);
}

uint32_t baize_scene_shot_count(const BaizeScene *scene)
{
    return (uint32_t)scene->shots.count;
}

const BaizeShotDef *baize_scene_shot(const BaizeScene *scene, uint32_t index)
{
    return index < scene->shots.count ? &scene->shots.items[index] : NULL;
}
