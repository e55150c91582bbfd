#include "scene/balls/shot.h"

#include "scene/scene.h"

BaizeStatus shot_check(const BaizeShotDef *shot, BaizeError *error)
{
    TRY(keys_check(&SHOT_KEYS, shot, 0, "", error));
    const double *offset = shot->offset;
    if (!(offset[0] * offset[0] + offset[1] * offset[1] < 1)) {
        return FAIL_KEY(error, "offset",
                        "offset is [%.12g, %.12g], which misses the ball; it is in radii, so keep "
                        "side^2 + up^2 under 1",
                        offset[0], offset[1]);
    }
    return BAIZE_OK;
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
