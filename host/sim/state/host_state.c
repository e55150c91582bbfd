/* Making, copying and freeing a rig. */
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "sim/state/world.h"

static void driver_free(Driver *driver)
{
    course_free(&driver->course);
    free(driver->members.items);
    free(driver->vertices.items);
}

void rig_free_drivers(Rig *rig)
{
    FOR_DRIVERS (driver, rig) {
        driver_free(driver);
    }
    free(rig->drivers.items);
    memset(&rig->drivers, 0, sizeof rig->drivers);
}

void rig_free(Rig *rig)
{
    rig_free_drivers(rig);
    free(rig->weather.items);
    free(rig->paces.items);
    free(rig->calms.items);
    free(rig->ball_places.items);
    *rig = (Rig){0};
}

BaizeStatus driver_copy(const Driver *from, Driver *to, BaizeError *error)
{
    *to = *from;
    memset(&to->members, 0, sizeof to->members);
    memset(&to->vertices, 0, sizeof to->vertices);
    TRY(course_copy(&from->course, &to->course, error));
    TRY(ARRAY_APPEND(to->members, from->members, error));
    return ARRAY_APPEND(to->vertices, from->vertices, error);
}

BaizeStatus rig_copy(const Rig *from, Rig *to, BaizeError *error)
{
    *to = (Rig){.pin_count = from->pin_count, .last_rank = from->last_rank};
    TRY(ARRAY_APPEND(to->weather, from->weather, error));
    TRY(ARRAY_APPEND(to->paces, from->paces, error));
    TRY(ARRAY_APPEND(to->calms, from->calms, error));
    TRY(ARRAY_APPEND(to->ball_places, from->ball_places, error));
    TRY(ARRAY_GROW(to->drivers, from->drivers.count, error));
    for (size_t d = 0; d < from->drivers.count; ++d) {
        TRY(driver_copy(&from->drivers.items[d], &to->drivers.items[d], error));
    }
    return BAIZE_OK;
}

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

static void mix_driver(uint64_t *hash, const Driver *driver)
{
    const BaizePinDef *pin = &driver->pin;
    const double numbers[] = {
        driver->is_holding, (double)driver->rank, driver->life.begin,         driver->life.end,
        driver->kind,       driver->index,        driver->course.is_absolute, pin->cloth,
        pin->select,        pin->radius};
    const Vec3 vectors[] = {driver->origin,        driver->home,         driver->lever,
                            driver->orientation.v, driver->course.pivot, spread3(pin->center),
                            spread3(pin->box_min), spread3(pin->box_max)};
    mix(hash, numbers, sizeof numbers);
    mix(hash, vectors, sizeof vectors);
    mix(hash, &pin->softness, sizeof pin->softness);
    mix(hash, driver->vertices.items, driver->vertices.count * sizeof(uint32_t));
    mix(hash, driver->course.spells.items, driver->course.spells.count * sizeof(Spell));
    for (int track = 0; track < TRACK_COUNT; ++track) {
        mix(hash, driver->course.tracks[track].items,
            driver->course.tracks[track].count * sizeof(Piece));
    }
    /* Where a still pin holds them is in the positions. */
    for (size_t m = 0; (driver->has_moved || is_soft(pin->softness)) && m < driver->members.count;
         ++m) {
        mix(hash, &driver->members.items[m].arm, sizeof(Vec3));
    }
}

uint64_t rig_hash(const Rig *rig)
{
    uint64_t hash = 0;
    mix(&hash, rig->weather.items, rig->weather.count * sizeof(Weather));
    mix(&hash, rig->paces.items, rig->paces.count * sizeof(Pace));
    mix(&hash, rig->calms.items, rig->calms.count * sizeof(uint32_t));
    mix(&hash, rig->ball_places.items, rig->ball_places.count * sizeof(Vec3));
    FOR_DRIVERS (driver, rig) {
        mix_driver(&hash, driver);
    }
    return hash;
}

Driver *rig_find(const Rig *rig, BaizeDriven kind, uint32_t index)
{
    /* A pin is at its own number, or not far after it. */
    for (size_t d = kind == BAIZE_DRIVEN_PIN ? index : 0; d < rig->drivers.count; ++d) {
        if (rig->drivers.items[d].kind == kind && rig->drivers.items[d].index == index) {
            return &rig->drivers.items[d];
        }
    }
    return NULL;
}

double scene_now(const BaizeWorld *world, int scene)
{
    double ticks = world->model.clocks.items[scene].substeps;
    double done = ticks * world->info.substep / world->rig.paces.items[scene].substeps;
    return world->info.preroll_frames > 0 ? 0 : world->info.frame * ticks + fmin(done, ticks);
}

Spell frame_spell(const BaizeWorld *world, size_t scene, uint32_t frame)
{
    double substeps = world->model.clocks.items[scene].substeps;
    return (Spell){frame * substeps, (frame + 1.0) * substeps};
}

/* Takes the driver over, or frees it. */
static BaizeStatus add_driver(BaizeWorld *world, Driver *driver, const BaizePathDef *path,
                              BaizeStatus status, BaizeError *error)
{
    driver->has_moved = path != NULL;
    driver->orientation = quaternion(zero3(), 1);
    if (status == BAIZE_OK) {
        status = course_create(path, world->model.clocks.items[driver->scene].rate, &driver->course,
                               error);
    }
    if (status == BAIZE_OK) {
        status = ARRAY_PUSH(world->rig.drivers, *driver, error);
    }
    if (status != BAIZE_OK) {
        driver_free(driver);
    }
    return status;
}

BaizeStatus rig_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t cloth,
                        BaizeError *error)
{
    const Model *model = &world->model;
    int scene = model->plans.items[cloth].ints.scene;
    double rate = model->clocks.items[scene].rate;
    Driver driver = {.kind = BAIZE_DRIVEN_PIN,
                     .index = world->rig.pin_count,
                     .scene = scene,
                     .pin = *def,
                     .life = {ticks_of(def->begin, rate), ticks_of(def->end, rate)}};
    driver.pin.cloth = cloth;
    driver.pin.name = driver.pin.group = NULL;
    driver.pin.vertices = NULL;
    driver.pin.path = NULL;
    if (def->name != NULL) {
        snprintf(driver.name, sizeof driver.name, "'%.60s'", def->name);
    } else {
        snprintf(driver.name, sizeof driver.name, "%u", driver.index);
    }
    uint32_t count = def->select == BAIZE_SELECT_VERTICES ? def->vertex_count : 0;
    BaizeStatus status = ARRAY_GROW(driver.vertices, count, error);
    for (uint32_t k = 0; status == BAIZE_OK && k < count; ++k) {
        driver.vertices.items[k] = cloth_first_vertex(model, cloth) + def->vertices[k];
    }
    TRY(add_driver(world, &driver, def->path, status, error));
    ++world->rig.pin_count;
    return BAIZE_OK;
}

int solid_scene(const Model *model, BaizeDriven kind, uint32_t index)
{
    const SceneClock *clocks = model->clocks.items;
    int scene = 0;
    while (index >=
           (kind == BAIZE_DRIVEN_BALL ? clocks[scene].ball_end : clocks[scene].collider_end)) {
        ++scene;
    }
    return scene;
}

BaizeStatus rig_add_solid(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                          const BaizePathDef *path, BaizeError *error)
{
    Driver driver = {.kind = kind, .index = index, .life = {0, HUGE_VAL}, .has_selected = true};
    driver.scene = solid_scene(&world->model, kind, index);
    BaizeStatus status =
        ARRAY_PUSH(driver.members, ((Member){.index = (int)index, .obeys = true}), error);
    return add_driver(world, &driver, path, status, error);
}

static BaizeStatus add_scene_solids(BaizeWorld *world, const BaizeScene *scene, SceneClock clock,
                                    BaizeError *error)
{
    uint32_t colliders = baize_scene_collider_count(scene);
    for (uint32_t c = 0; c < colliders; ++c) {
        const BaizePathDef *path = baize_scene_collider(scene, c)->path;
        TRY(path != NULL ? rig_add_solid(world, BAIZE_DRIVEN_COLLIDER,
                                         clock.collider_end - colliders + c, path, error)
                         : BAIZE_OK);
    }
    uint32_t balls = baize_scene_ball_count(scene);
    for (uint32_t b = 0; b < balls; ++b) {
        const BaizePathDef *path = baize_scene_ball(scene, b)->path;
        TRY(path != NULL
                ? rig_add_solid(world, BAIZE_DRIVEN_BALL, clock.first_ball + b, path, error)
                : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus rig_create(BaizeWorld *world, const BaizeScene *const *scenes, BaizeError *error)
{
    uint32_t first_cloth = 0;
    for (size_t s = 0; s < world->model.clocks.count; ++s) {
        Weather weather;
        memcpy(weather.gravity, baize_scene_def(scenes[s])->gravity, sizeof weather.gravity);
        memcpy(weather.wind, baize_scene_air(scenes[s])->wind, sizeof weather.wind);
        TRY(ARRAY_PUSH(world->rig.weather, weather, error));
        TRY(ARRAY_PUSH(world->rig.paces, first_pace(&world->model.clocks.items[s]), error));
        for (uint32_t p = 0; p < baize_scene_pin_count(scenes[s]); ++p) {
            const BaizePinDef *pin = baize_scene_pin(scenes[s], p);
            TRY(rig_add_pin(world, pin, first_cloth + pin->cloth, error));
        }
        first_cloth += baize_scene_cloth_count(scenes[s]);
    }
    for (size_t s = 0; s < world->model.clocks.count; ++s) {
        TRY(add_scene_solids(world, scenes[s], world->model.clocks.items[s], error));
    }
    size_t beds = world->model.bed_plans.count;
    TRY(ARRAY_GROW(world->rig.calms, beds, error));
    TRY(ARRAY_GROW(world->rig.ball_places, beds > 0 ? world->info.ball_count : 0, error));
    FOR_DRIVERS (driver, &world->rig) {
        driver->is_scenes = true;
    }
    return rig_update(world, error);
}

/* A time that was on a frame's edge, or is on a new tick, stays exactly there. */
static double convert_time(double ticks, uint32_t from, uint32_t to)
{
    return ticks_of(ticks / from, to);
}

static void convert_spell(Spell *spell, uint32_t from, uint32_t to)
{
    *spell = (Spell){convert_time(spell->begin, from, to), convert_time(spell->end, from, to)};
}

/* A piece's shape is in its own time u, so only its start and its rate change. */
void driver_retime(Driver *driver, uint32_t from, uint32_t to)
{
    Course *course = &driver->course;
    convert_spell(&driver->life, from, to);
    for (size_t s = 0; s < course->spells.count; ++s) {
        convert_spell(&course->spells.items[s], from, to);
    }
    for (int t = 0; t < TRACK_COUNT; ++t) {
        for (size_t p = 0; p < course->tracks[t].count; ++p) {
            Real *start = course->tracks[t].items[p].start;
            Real *rate = course->tracks[t].items[p].rate;
            split_coordinate(convert_time(start[0] + start[1], from, to), &start[0], &start[1]);
            split_coordinate((rate[0] + rate[1]) * from / to, &rate[0], &rate[1]);
        }
    }
}
