/* Adding a spring between balls, vertices and fixed points to a scene. */
#include <stdio.h>
#include <string.h>

#include "scene/cloth/placement.h"
#include "scene/cloth/splits.h"
#include "scene/scene.h"

static BaizeStatus check_vertex(const BaizeScene *scene, const BaizeSpringEnd *end, char side,
                                BaizeError *error)
{
    char key[16];
    if (end->cloth >= scene->cloths.count) {
        (void)snprintf(key, sizeof key, "%c.cloth", side);
        return FAIL_KEY(error, key, "%s is %u, but the scene has %zu, counted from 0", key,
                        end->cloth, scene->cloths.count);
    }
    const SceneCloth *cloth = scene->cloths.items[end->cloth];
    if (end->vertex >= cloth->vertex_count) {
        (void)snprintf(key, sizeof key, "%c.vertex", side);
        return FAIL_KEY(error, key,
                        "%s is %u, which is out of range: cloth '%s' has vertices 0 to %u", key,
                        end->vertex, cloth->def.name, cloth->vertex_count - 1);
    }
    return BAIZE_OK;
}

/* Checks an end, and keeps only the fields of its kind. */
static BaizeStatus adopt_end(const BaizeScene *scene, BaizeSpringEnd *end, char side,
                             BaizeError *error)
{
    const BaizeSpringEnd given = *end;
    *end = (BaizeSpringEnd){.kind = given.kind};
    keys_copy(&SPRING_END_KEYS, &given, VARIANT(given.kind), end);
    TRY(keys_check(&SPRING_END_KEYS, end, VARIANT(end->kind), side == 'a' ? "a." : "b.", error));
    char key[16];
    switch (given.kind) {
    case BAIZE_END_POINT:
        return BAIZE_OK;
    case BAIZE_END_BALL:
        if (end->ball >= scene->balls.count) {
            (void)snprintf(key, sizeof key, "%c.ball", side);
            return FAIL_KEY(error, key, "%s is %u, but the scene has %zu, counted from 0", key,
                            end->ball, scene->balls.count);
        }
        return BAIZE_OK;
    case BAIZE_END_VERTEX:
        return check_vertex(scene, end, side, error);
    }
    (void)snprintf(key, sizeof key, "%c.kind", side);
    return FAIL_KEY(error, key, "%s is %d, which is no BaizeEndKind", key, (int)given.kind);
}

static BaizeStatus check_ends_differ(const BaizeScene *scene, const BaizeSpringEnd *a,
                                     const BaizeSpringEnd *b, BaizeError *error)
{
    if (a->kind != b->kind) {
        return BAIZE_OK;
    }
    if (a->kind == BAIZE_END_POINT) {
        return FAIL_KEY(error, "b", "b is a fixed point, and so is a; make one a ball or a vertex");
    }
    if (a->kind == BAIZE_END_BALL && a->ball == b->ball) {
        return FAIL_KEY(error, "b", "b is the same ball as a; a spring joins two things");
    }
    if (a->kind == BAIZE_END_VERTEX && a->cloth == b->cloth) {
        const SceneCloth *cloth = scene->cloths.items[a->cloth];
        if (scene_cloth_particle(cloth, a->vertex) == scene_cloth_particle(cloth, b->vertex) &&
            !scene_splits_join(cloth, a->vertex, b->vertex)) {
            return FAIL_KEY(error, "b", "b is %s a; a spring joins two things",
                            a->vertex == b->vertex ? "the same vertex as" : "welded to");
        }
    }
    return BAIZE_OK;
}

static void end_position(const BaizeScene *scene, const BaizeSpringEnd *end, double position[3])
{
    if (end->kind == BAIZE_END_VERTEX) {
        Placement placement = placement_of(&scene->cloths.items[end->cloth]->def);
        placement_vertex(&placement, end->vertex, position);
        return;
    }
    memcpy(position,
           end->kind == BAIZE_END_BALL ? scene->balls.items[end->ball].position : end->point,
           sizeof end->point);
}

/* Ends that differ only by rounding count as coincident. */
static double starting_length(const BaizeScene *scene, const BaizeSpringDef *spring)
{
    double a[3];
    double b[3];
    end_position(scene, &spring->a, a);
    end_position(scene, &spring->b, b);
    double length = point_distance(a, b);
    return length < SCENE_MIN_LENGTH ? 0 : length;
}

/* A spring across a split means that its sides are separate panels, which must not be welded. */
static BaizeStatus unweld_ends(BaizeScene *scene, const BaizeSpringEnd *a, const BaizeSpringEnd *b,
                               BaizeError *error)
{
    if (a->kind != BAIZE_END_VERTEX || b->kind != BAIZE_END_VERTEX || a->cloth != b->cloth) {
        return BAIZE_OK;
    }
    SceneCloth *cloth = scene->cloths.items[a->cloth];
    const BaizeStitch stitch = {a->vertex, {b->vertex, b->vertex}, 0};
    TRY(scene_splits_part_panels(cloth, &stitch, 1, error));
    return scene_splits_join(cloth, a->vertex, b->vertex)
               ? scene_splits_open(scene, cloth, "a spring joins two vertices that would be one",
                                   error)
               : BAIZE_OK;
}

BaizeStatus baize_scene_add_spring(BaizeScene *scene, const BaizeSpringDef *def, BaizeError *error)
{
    BaizeSpringDef spring = BAIZE_SPRING_DEF_INIT;
    TRY(scene_adopt(scene, &spring, def, "BaizeSpringDef", error));
    TRY(adopt_end(scene, &spring.a, 'a', error));
    TRY(adopt_end(scene, &spring.b, 'b', error));
    TRY(check_ends_differ(scene, &spring.a, &spring.b, error));
    if (spring.rest_length == BAIZE_LENGTH_AUTO) {
        spring.rest_length = starting_length(scene, &spring);
    }
    TRY(keys_check(&SPRING_KEYS, &spring, 0, "", error));
    TRY(scene_check_softness(&spring.softness, error));
    TRY(scene_keep_name(scene, &spring.name, error));
    TRY(unweld_ends(scene, &spring.a, &spring.b, error));
    return ARRAY_PUSH(scene->springs, spring, error);
}
