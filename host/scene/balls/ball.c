/* Adding a ball to a scene. */
#include <stdlib.h>

#include "scene/balls/ball_place.h"
#include "scene/constraints/path.h"
#include "scene/constraints/path_check.h"

BaizeStatus baize_scene_add_ball(BaizeScene *scene, const BaizeBallDef *def, BaizeError *error)
{
    BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    TRY(scene_adopt(scene, &ball, def, "BaizeBallDef", error));
    if (scene->balls.count == SCENE_MAX_BALLS) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "a scene may have at most %u balls",
                    SCENE_MAX_BALLS);
    }
    TRY(keys_check(&BALL_KEYS, &ball, 0, "", error));
    TRY(scene_keep_name(scene, &ball.name, error));
    BaizePathDef *path = NULL;
    TRY(path_adopt(ball.path, false, &path, error));
    ball.path = path;
    PathOwner owner = {"ball", scene->balls.count, ball.name, false};
    BaizeStatus status = path_warn(path, owner, &scene->warnings, error);
    if (status == BAIZE_OK) {
        status = scene_ball_place(scene, &ball, error);
    }
    if (status == BAIZE_OK) {
        status = ARRAY_PUSH(scene->balls, ball, error);
    }
    if (status != BAIZE_OK) {
        free(path);
    }
    return status;
}
