/* The identity of a scene's physics. Values are hashed one by one, each seeded with the hash so
 * far, because structs hold padding and pointers. Every list is preceded by its length.
 *
 * Files keep the lasting hash, so that must never change for a scene that loads today: mix a new
 * key only where it is not zero. If a default or a preset sets it, list it in origins.c too.
 * Files keep the marks by their order, so a new key goes under one of those that there are. */
#include "scene/hash.h"

#include <string.h>
#include <xxhash.h>

#include "scene/cloth/splits.h"
#include "scene/scene.h"

#define CLOTH_OPTIONS 5

static void mix_integer(uint64_t *hash, uint64_t value)
{
    unsigned char bytes[sizeof value];
    for (size_t i = 0; i < sizeof bytes; ++i) {
        bytes[i] = (unsigned char)(value >> (8 * i));
    }
    *hash = XXH3_64bits_withSeed(bytes, sizeof bytes, *hash);
}

static void mix_integers(uint64_t *hash, const uint32_t *values, size_t count)
{
    mix_integer(hash, count);
    for (size_t i = 0; i < count; ++i) {
        mix_integer(hash, values[i]);
    }
}

static void mix_number(uint64_t *hash, double value)
{
    uint64_t bits = 0;
    if (value != 0) { /* -0 is another spelling of 0. */
        memcpy(&bits, &value, sizeof bits);
    }
    mix_integer(hash, bits);
}

static void mix_numbers(uint64_t *hash, const double *values, size_t count)
{
    mix_integer(hash, count);
    for (size_t i = 0; i < count; ++i) {
        mix_number(hash, values[i]);
    }
}

static void mix_mesh(uint64_t *hash, const BaizeMeshDef *mesh)
{
    mix_numbers(hash, mesh->positions, 3 * (size_t)mesh->vertex_count);
    mix_integers(hash, mesh->face_starts, (size_t)mesh->face_count + 1);
    mix_integers(hash, mesh->corners, mesh->face_starts[mesh->face_count]);
}

static void mix_shape(uint64_t *hash, const SceneCloth *cloth)
{
    const BaizeClothDef *def = &cloth->def;
    if (def->mesh != NULL) {
        const BaizeMeshDef *mesh = baize_mesh_def(def->mesh);
        mix_mesh(hash, mesh);
        /* They give the grain. */
        mix_numbers(hash, mesh->uvs, 2 * (size_t)mesh->uv_count);
        mix_integers(hash, mesh->corner_uvs,
                     mesh->uv_count > 0 ? mesh->face_starts[mesh->face_count] : 0);
        /* What `weld` and `subdivide` did, which is all that matters of them. */
        mix_integers(hash, cloth->welds.lowest, cloth->welds.count > 0 ? mesh->vertex_count : 0);
    } else {
        mix_numbers(hash, def->grid_size, 2);
        mix_integers(hash, def->grid_particles, 2);
    }
}

static void mix_placement(uint64_t *hash, const BaizeClothDef *def)
{
    mix_number(hash, def->scale);
    mix_numbers(hash, def->rotate, 3);
    mix_numbers(hash, def->translate, 3);
    mix_numbers(hash, def->velocity, 3);
}

static void mix_material(uint64_t *hash, const SceneCloth *cloth)
{
    mix_number(hash, cloth->material.density);
    mix_number(hash, cloth->material.thickness);
    mix_number(hash, cloth->material.friction);
    mix_number(hash, cloth->material.restitution);
    mix_number(hash, cloth->springs.structural);
    mix_number(hash, cloth->springs.shear);
    mix_number(hash, cloth->springs.bend);
    mix_number(hash, cloth->springs.damping);
    const BaizeFabricDef *fabric = &cloth->fabric;
    const double numbers[] = {fabric->stretch[0], fabric->stretch[1],  fabric->shear,
                              fabric->bend[0],    fabric->bend[1],     fabric->poisson,
                              fabric->damping,    fabric->max_stretch, fabric->tear};
    /* They are one list with the options that follow. */
    mix_integer(hash, COUNT_OF(numbers) + CLOTH_OPTIONS);
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        mix_number(hash, numbers[i]);
    }
    if (fabric->stiffen_from != 0 || fabric->hysteresis != 0) {
        mix_number(hash, fabric->stiffen_from);
        mix_number(hash, fabric->hysteresis);
    }
}

static void mix_options(uint64_t *hash, const BaizeClothDef *def)
{
    const double numbers[CLOTH_OPTIONS] = {def->pressure, def->rest_shape, def->tethers,
                                           def->self_collision, def->lod};
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        mix_number(hash, numbers[i]);
    }
    mix_numbers(hash, def->grain, 3);
}

static void mix_segment(uint64_t *hash, const BaizeHermiteDef *segment)
{
    mix_number(hash, segment->begin);
    mix_number(hash, segment->end);
    mix_numbers(hash, segment->x0, 3);
    mix_numbers(hash, segment->dx0, 3);
    mix_numbers(hash, segment->x1, 3);
    mix_numbers(hash, segment->dx1, 3);
    /* The first of each pair has no effect. */
    mix_number(hash, segment->sx0[1]);
    mix_number(hash, segment->sx1[1]);
}

static void mix_key(uint64_t *hash, const BaizeKeyDef *key)
{
    mix_number(hash, key->time);
    mix_numbers(hash, key->position, key->has_position ? 3 : 0);
    mix_numbers(hash, key->velocity, key->has_velocity ? 3 : 0);
    mix_numbers(hash, key->rotate, key->has_rotate ? 3 : 0);
}

static void mix_turn(uint64_t *hash, const BaizeTurnDef *turn)
{
    mix_number(hash, turn->begin);
    mix_number(hash, turn->end);
    mix_numbers(hash, turn->axis, 3);
    mix_number(hash, turn->angle);
    mix_integer(hash, turn->ease);
}

static void mix_path(uint64_t *hash, const BaizePathDef *path)
{
    mix_integer(hash, path != NULL);
    if (path == NULL) {
        return;
    }
    mix_integer(hash, path->mode);
    mix_integer(hash, path->outside);
    mix_numbers(hash, path->pivot, path->has_pivot ? 3 : 0);
    mix_integer(hash, path->hermite_count);
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        mix_segment(hash, &path->hermite[i]);
    }
    mix_integer(hash, path->key_count);
    for (uint32_t i = 0; i < path->key_count; ++i) {
        mix_key(hash, &path->keys[i]);
    }
    mix_integer(hash, path->turn_count);
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        mix_turn(hash, &path->turns[i]);
    }
    mix_integer(hash, path->spring != NULL);
    if (path->spring != NULL) {
        mix_number(hash, path->spring->begin);
        mix_numbers(hash, path->spring->target, 3);
        mix_number(hash, path->spring->frequency);
        mix_number(hash, path->spring->damping_ratio);
    }
}

static void mix_softness(uint64_t *hash, const BaizeSoftness *softness)
{
    mix_number(hash, softness->frequency);
    mix_number(hash, softness->damping_ratio);
    mix_number(hash, softness->stiffness);
    mix_number(hash, softness->damping);
}

static void mix_pin(uint64_t *hash, const BaizePinDef *pin)
{
    mix_integer(hash, pin->cloth);
    mix_integer(hash, pin->select);
    mix_integers(hash, pin->vertices, pin->vertex_count);
    mix_numbers(hash, pin->box_min, 3);
    mix_numbers(hash, pin->box_max, 3);
    mix_numbers(hash, pin->center, 3);
    mix_number(hash, pin->radius);
    mix_number(hash, pin->begin);
    mix_number(hash, pin->end);
    mix_path(hash, pin->path);
    mix_softness(hash, &pin->softness);
    mix_integers(hash, &pin->collider, pin->follows);
}

static void mix_mesh_collider(uint64_t *hash, const BaizeColliderDef *collider)
{
    mix_mesh(hash, baize_mesh_def(collider->mesh));
    mix_number(hash, collider->scale);
    mix_numbers(hash, collider->translate, 3);
    const BaizeCacheDef *cache = collider->cache;
    mix_integer(hash, cache != NULL ? cache->frame_count : 0);
    if (cache == NULL) {
        return;
    }
    mix_number(hash, cache->fps);
    mix_number(hash, cache->start);
    for (size_t i = 0; i < 3 * (size_t)cache->frame_count * cache->vertex_count; ++i) {
        mix_number(hash, cache->positions[i]);
    }
}

static void mix_collider(uint64_t *hash, const BaizeColliderDef *collider)
{
    mix_integer(hash, collider->shape);
    mix_numbers(hash, collider->center, 3);
    mix_numbers(hash, collider->normal, 3);
    mix_numbers(hash, collider->a, 3);
    mix_numbers(hash, collider->b, 3);
    mix_number(hash, collider->radius);
    mix_numbers(hash, collider->box_size, 3);
    mix_numbers(hash, collider->rotate, 3);
    mix_number(hash, collider->friction);
    mix_number(hash, collider->restitution);
    mix_number(hash, collider->rolling_friction);
    mix_number(hash, collider->spin_decay);
    mix_path(hash, collider->path);
    if (collider->mesh != NULL) {
        mix_mesh_collider(hash, collider);
    }
}

static void mix_ball(uint64_t *hash, const BaizeBallDef *ball)
{
    mix_numbers(hash, ball->position, 3);
    mix_numbers(hash, ball->velocity, 3);
    mix_numbers(hash, ball->spin, 3);
    mix_number(hash, ball->radius);
    mix_number(hash, ball->mass);
    mix_number(hash, ball->friction);
    mix_number(hash, ball->restitution);
    mix_path(hash, ball->path);
}

static void mix_end(uint64_t *hash, const BaizeSpringEnd *end)
{
    const uint32_t numbers[] = {end->kind, end->ball, end->cloth, end->vertex};
    mix_integers(hash, numbers, COUNT_OF(numbers));
    mix_numbers(hash, end->point, 3);
}

static void mix_spring(uint64_t *hash, const BaizeSpringDef *spring)
{
    mix_end(hash, &spring->a);
    mix_end(hash, &spring->b);
    mix_number(hash, spring->rest_length);
    mix_softness(hash, &spring->softness);
    mix_integer(hash, spring->rope);
    mix_number(hash, spring->break_force);
}

static void mix_table(uint64_t *hash, const BaizeTableDef *table)
{
    mix_integer(hash, table != NULL);
    if (table == NULL) {
        return;
    }
    mix_integer(hash, table->pockets);
    const double shape[] = {table->length,       table->width,        table->nose_height,
                            table->corner_mouth, table->side_mouth,   table->corner_jaw,
                            table->side_jaw,     table->corner_shelf, table->side_shelf};
    mix_numbers(hash, shape, COUNT_OF(shape));
    const double surfaces[] = {table->sliding_friction, table->rolling_friction,
                               table->spin_decay,       table->restitution,
                               table->cushion_friction, table->cushion_restitution,
                               table->ball_friction};
    mix_numbers(hash, surfaces, COUNT_OF(surfaces));
}

static void mix_shot(uint64_t *hash, const BaizeShotDef *shot)
{
    mix_integer(hash, shot->ball);
    const double numbers[] = {shot->at,           shot->speed,          shot->aim,
                              shot->elevation,    shot->cue_mass,       shot->end_mass,
                              shot->tip_friction, shot->tip_restitution};
    mix_numbers(hash, numbers, COUNT_OF(numbers));
    mix_numbers(hash, shot->offset, 2);
    mix_number(hash, shot->noise.speed);
    mix_number(hash, shot->noise.aim);
    mix_number(hash, shot->noise.elevation);
    mix_numbers(hash, shot->noise.offset, 2);
}

static void mix_seam(uint64_t *hash, const BaizeSeamDef *seam)
{
    const double numbers[] = {seam->cloth, seam->to_cloth, seam->stitch_count,
                              seam->begin, seam->end,      seam->weightless};
    mix_numbers(hash, numbers, COUNT_OF(numbers));
    for (const BaizeStitch *stitch = seam->stitches; stitch < seam->stitches + seam->stitch_count;
         ++stitch) {
        mix_integer(hash, stitch->vertex);
        mix_integers(hash, stitch->to, 2);
        mix_number(hash, stitch->along);
    }
}

typedef struct Walk {
    const BaizeScene *scene;
    bool is_lasting;
    Identity *identity; /* gets the marks; may be NULL */
    uint64_t hash;
} Walk;

static void mark(const Walk *walk, const char *part, size_t number)
{
    Identity *identity = walk->identity;
    if (identity != NULL && identity->mark_count < MAX_MARKS) {
        identity->marks[identity->mark_count++] =
            (Mark){walk->hash, part, number, identity->scene_count};
    }
}

static uint64_t revert(const Walk *walk, Subject subject, size_t index, void *copy)
{
    return walk->is_lasting ? origin_revert(walk->scene, subject, index, copy) : 0;
}

/* Where a scene left `weld` to the default, 0.1.0 made none. */
static Welds lasting_welds(const Walk *walk, double weld, Welds welds)
{
    return walk->is_lasting && weld == BAIZE_WELD_SPLITS ? (Welds){0} : welds;
}

static void walk_count(Walk *walk, size_t count, const char *part)
{
    mix_integer(&walk->hash, count);
    mark(walk, part, NO_NUMBER);
}

static void walk_settings(Walk *walk)
{
    uint64_t *hash = &walk->hash;
    BaizeSceneDef def = walk->scene->def;
    BaizeAirDef air = walk->scene->air;
    revert(walk, SUBJECT_SETTINGS, 0, &def);
    revert(walk, SUBJECT_AIR, 0, &air);
    mix_number(hash, def.fps);
    mark(walk, "fps", NO_NUMBER);
    mix_integer(hash, def.seed);
    mark(walk, "seed", NO_NUMBER);
    mix_numbers(hash, def.gravity, 3);
    mark(walk, "gravity", NO_NUMBER);
    mix_number(hash, def.drag);
    mark(walk, "drag", NO_NUMBER);
    mix_number(hash, def.preroll);
    mark(walk, "preroll", NO_NUMBER);
    const double numbers[] = {air.density,     air.wind[0], air.wind[1], air.wind[2], air.gusts,
                              air.gust_period, air.drag,    air.lift,    air.skin};
    mix_numbers(hash, numbers, COUNT_OF(numbers));
    mark(walk, "air", NO_NUMBER);
    mix_integer(hash, def.substeps);
    mark(walk, "solver.substeps", NO_NUMBER);
    mix_integer(hash, def.substeps == BAIZE_SUBSTEPS_AUTO ? def.max_substeps : 0);
    mark(walk, "solver.max_substeps", NO_NUMBER);
    mix_number(hash, def.sleep ? def.rest_speed : 0);
    mark(walk, "solver.sleep or rest_speed", NO_NUMBER);
}

static void walk_cloths(Walk *walk)
{
    const BaizeScene *scene = walk->scene;
    walk_count(walk, scene->cloths.count, "the number of cloths");
    for (size_t i = 0; i < scene->cloths.count; ++i) {
        SceneCloth cloth = *scene->cloths.items[i];
        uint64_t preset = revert(walk, SUBJECT_CLOTH, i, &cloth);
        cloth.welds = lasting_welds(walk, cloth.def.weld, cloth.welds);
        mix_shape(&walk->hash, &cloth);
        mark(walk, "the mesh or grid of cloth", i);
        mix_placement(&walk->hash, &cloth.def);
        mark(walk, "the scale, place or velocity of cloth", i);
        if (preset != 0) {
            mix_integer(&walk->hash, preset);
        }
        mix_material(&walk->hash, &cloth);
        mark(walk, "the material of cloth", i);
        mix_options(&walk->hash, &cloth.def);
        mark(walk, "the pressure, rest_shape, tethers, self_collision, lod or grain of cloth", i);
    }
    walk_count(walk, scene->pins.count, "the number of pins");
    for (size_t i = 0; i < scene->pins.count; ++i) {
        mix_pin(&walk->hash, &scene->pins.items[i]);
        mark(walk, "a pin of cloth", scene->pins.items[i].cloth);
    }
}

static void walk_bodies(Walk *walk)
{
    const BaizeScene *scene = walk->scene;
    walk_count(walk, scene->colliders.count, "the number of colliders");
    for (size_t i = 0; i < scene->colliders.count; ++i) {
        BaizeColliderDef collider = scene->colliders.items[i];
        revert(walk, SUBJECT_COLLIDER, i, &collider);
        mix_collider(&walk->hash, &collider);
        Welds welds = lasting_welds(walk, collider.weld, scene->collider_welds.items[i]);
        if (welds.count > 0) {
            mix_integers(&walk->hash, welds.lowest, baize_mesh_def(collider.mesh)->vertex_count);
        }
        mark(walk, collider.mesh != NULL ? "the keys, mesh or cache of collider" : "collider", i);
    }
    walk_count(walk, scene->balls.count, "the number of balls");
    for (size_t i = 0; i < scene->balls.count; ++i) {
        BaizeBallDef ball = scene->balls.items[i];
        revert(walk, SUBJECT_BALL, i, &ball);
        mix_ball(&walk->hash, &ball);
        mark(walk, "ball", i);
    }
}

static void walk_joints(Walk *walk)
{
    const BaizeScene *scene = walk->scene;
    walk_count(walk, scene->seams.count, "the number of seams");
    for (size_t i = 0; i < scene->seams.count; ++i) {
        mix_seam(&walk->hash, &scene->seams.items[i]);
        mark(walk, "a seam of cloth", scene->seams.items[i].cloth);
    }
    walk_count(walk, scene->springs.count, "the number of springs");
    for (size_t i = 0; i < scene->springs.count; ++i) {
        mix_spring(&walk->hash, &scene->springs.items[i]);
        mark(walk, "spring", i);
    }
}

static void walk_game(Walk *walk)
{
    const BaizeScene *scene = walk->scene;
    BaizeTableDef table = scene->table;
    revert(walk, SUBJECT_TABLE, 0, &table);
    mix_table(&walk->hash, scene->has_table ? &table : NULL);
    mark(walk, "the table", NO_NUMBER);
    walk_count(walk, scene->shots.count, "the number of shots");
    for (size_t i = 0; i < scene->shots.count; ++i) {
        BaizeShotDef shot = scene->shots.items[i];
        revert(walk, SUBJECT_SHOT, i, &shot);
        mix_shot(&walk->hash, &shot);
        mark(walk, "shot", i);
    }
}

static uint64_t walk_scene(Walk walk)
{
    walk_settings(&walk);
    walk_cloths(&walk);
    walk_bodies(&walk);
    walk_joints(&walk);
    walk_game(&walk);
    return walk.hash;
}

uint64_t baize_scene_hash(const BaizeScene *scene)
{
    return walk_scene((Walk){.scene = scene});
}

uint64_t baize_scene_lasting_hash(const BaizeScene *scene)
{
    return walk_scene((Walk){.scene = scene, .is_lasting = true});
}

static uint64_t add_to_batch(const Identity *identity, uint64_t batch, uint64_t hash)
{
    return identity->scene_count == 0 ? hash : XXH3_64bits_withSeed(&hash, sizeof hash, batch);
}

void identity_add(Identity *identity, const BaizeScene *scene)
{
    uint64_t lasting = walk_scene((Walk){.scene = scene, .is_lasting = true, .identity = identity});
    identity->hash = add_to_batch(identity, identity->hash, baize_scene_hash(scene));
    identity->lasting_hash = add_to_batch(identity, identity->lasting_hash, lasting);
    for (size_t i = 0; i < scene->cloths.count; ++i) {
        const SceneCloth *cloth = scene->cloths.items[i];
        if (scene_splits_are_closed(cloth)) {
            mix_integer(&identity->splits_hash, (uint64_t)identity->scene_count << 32 | i);
            mix_integers(&identity->splits_hash, cloth->welds.lowest, cloth->vertex_count);
        }
    }
    ++identity->scene_count;
}
