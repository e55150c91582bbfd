/* The state that the host has. Its times are in the substeps of the file. */
#include "io/checkpoint/checkpoint.h"
#include "scene/limits.h"

#define PIECE_NUMBERS 39
#define LEAST_DRIVER_BYTES 256

_Static_assert(sizeof(Piece) == PIECE_NUMBERS * sizeof(double), "it is as its section has it");

static void code_vector(Codec *codec, Vec3 *vector)
{
    double xyz[3];
    vector_put(xyz, *vector);
    code_doubles(codec, xyz, 3);
    *vector = spread3(xyz);
}

static void code_spell(Codec *codec, Spell *spell)
{
    code_doubles(codec, &spell->begin, 1);
    code_doubles(codec, &spell->end, 1);
}

static void code_course(Codec *codec, Course *course)
{
    for (int t = 0; t < TRACK_COUNT; ++t) {
        CODE_COUNT(codec, course->tracks[t], sizeof(Piece));
        for (size_t p = 0; p < course->tracks[t].count; ++p) {
            double numbers[PIECE_NUMBERS];
            memcpy(numbers, &course->tracks[t].items[p], sizeof numbers);
            code_doubles(codec, numbers, PIECE_NUMBERS);
            memcpy(&course->tracks[t].items[p], numbers, sizeof numbers);
        }
    }
    CODE_COUNT(codec, course->spells, sizeof(Spell));
    for (size_t s = 0; s < course->spells.count; ++s) {
        code_spell(codec, &course->spells.items[s]);
    }
    code_flag(codec, &course->is_absolute);
    code_flag(codec, &course->gathers);
    code_flag(codec, &course->has_pivot);
    code_vector(codec, &course->pivot);
    code_flag(codec, &course->has_spring);
    code_doubles(codec, &course->spring.begin, 1);
    code_doubles(codec, course->spring.target, 3);
    code_doubles(codec, &course->spring.frequency, 1);
    code_doubles(codec, &course->spring.damping_ratio, 1);
    codec_require(codec, !course->has_spring || course->tracks[TRACK_POSITION].count == 2,
                  "a spring has no path");
}

static void code_pin(const Passage *passage, Driver *driver)
{
    Codec *codec = passage->codec;
    const Model *model = &passage->world->model;
    BaizePinDef *pin = &driver->pin;
    code_index(codec, &pin->cloth, model->plans.count);
    uint32_t select = pin->select;
    code_index(codec, &select, BAIZE_SELECT_GROUP);
    pin->select = (BaizeSelection)select;
    double *numbers[] = {&pin->radius, &pin->softness.frequency, &pin->softness.damping_ratio,
                         &pin->softness.stiffness, &pin->softness.damping};
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        code_doubles(codec, numbers[i], 1);
    }
    code_doubles(codec, pin->box_min, 3);
    code_doubles(codec, pin->box_max, 3);
    code_doubles(codec, pin->center, 3);
    code_bytes(codec, driver->name, sizeof driver->name - 1);
    CODE_COUNT(codec, driver->vertices, sizeof(uint32_t));
    for (size_t k = 0; k < driver->vertices.count && codec_is_sound(codec); ++k) {
        code_index(codec, &driver->vertices.items[k], model->cloth_ends.items[pin->cloth]);
        codec_require(codec, driver->vertices.items[k] >= cloth_first_vertex(model, pin->cloth),
                      "a particle is not of its cloth");
    }
    if (codec_is_sound(codec)) {
        driver->scene = model->plans.items[pin->cloth].ints.scene;
    }
}

static void code_members(const Passage *passage, Driver *driver)
{
    Codec *codec = passage->codec;
    CODE_COUNT(codec, driver->members, 4 * sizeof(double));
    FOR_MEMBERS (member, driver) {
        if (driver->kind != BAIZE_DRIVEN_PIN) {
            member->index = (int)driver->index;
        } else if (codec_is_sound(codec)) {
            code_slot(passage, driver->pin.cloth, &member->index);
        }
        code_flag(codec, &member->obeys);
        code_doubles(codec, &member->inverse_mass, 1);
        code_vector(codec, &member->arm);
        codec_require(codec, driver->kind == BAIZE_DRIVEN_PIN || member->inverse_mass == 0,
                      "a number in it is out of range");
    }
    codec_require(codec, driver->kind == BAIZE_DRIVEN_PIN || driver->members.count == 1,
                  "a path drives nothing");
}

/* A pin that follows a collider has been baked for the scene's own vertices. */
static void restore_following(const Passage *passage, Driver *driver)
{
    const Driver *own = rig_find(&passage->world->rig, BAIZE_DRIVEN_PIN, driver->index);
    if (own == NULL || !own->pin.follows) {
        return;
    }
    driver->pin.follows = true;
    driver->pin.collider = own->pin.collider;
    bool is_same = driver->vertices.count == own->vertices.count &&
                   driver->members.count == own->members.count && driver->has_selected &&
                   memcmp(driver->vertices.items, own->vertices.items,
                          own->vertices.count * sizeof(uint32_t)) == 0;
    for (size_t m = 0; is_same && m < own->members.count; ++m) {
        is_same = driver->members.items[m].index == own->members.items[m].index;
    }
    codec_require(passage->codec, is_same, "a pin follows with other vertices");
}

static void code_driver(const Passage *passage, Driver *driver, uint32_t *pins)
{
    Codec *codec = passage->codec;
    const BaizeWorld *world = passage->world;
    uint32_t kind = driver->kind;
    code_index(codec, &kind, BAIZE_DRIVEN_BALL + 1);
    driver->kind = (BaizeDriven)kind;
    if (kind == BAIZE_DRIVEN_PIN) {
        driver->index = (*pins)++;
        code_pin(passage, driver);
    } else {
        code_index(codec, &driver->index,
                   kind == BAIZE_DRIVEN_BALL ? world->info.ball_count : world->info.collider_count);
        driver->scene =
            codec_is_sound(codec) ? solid_scene(&world->model, driver->kind, driver->index) : 0;
    }
    code_spell(codec, &driver->life);
    code_course(codec, &driver->course);
    driver->course.rate = world->model.clocks.items[driver->scene].rate;
    bool *flags[] = {&driver->is_scenes, &driver->has_selected, &driver->has_moved,
                     &driver->is_holding};
    for (size_t i = 0; i < COUNT_OF(flags); ++i) {
        code_flag(codec, flags[i]);
    }
    code_bytes(codec, &driver->rank, sizeof driver->rank);
    code_vector(codec, &driver->home);
    code_vector(codec, &driver->lever);
    code_vector(codec, &driver->origin);
    code_vector(codec, &driver->orientation.v);
    code_doubles(codec, &driver->orientation.w, 1);
    code_members(passage, driver);
    codec_require(codec, kind == BAIZE_DRIVEN_PIN || driver->has_selected, "a path drives nothing");
    if (kind == BAIZE_DRIVEN_PIN && codec->is_reading && codec_is_sound(codec)) {
        restore_following(passage, driver);
    }
}

static void code_clock(const Passage *passage, Rig *rig, size_t scene)
{
    Codec *codec = passage->codec;
    uint64_t ticks = passage->world->model.clocks.items[scene].substeps;
    code_u64(codec, &ticks);
    codec_require(codec, ticks <= SCENE_MAX_SUBSTEPS, "a number in it is out of range");
    code_doubles(codec, rig->weather.items[scene].gravity, 3);
    code_doubles(codec, rig->weather.items[scene].wind, 3);
    Pace *pace = &rig->paces.items[scene];
    code_index(codec, &pace->substeps, SCENE_MAX_SUBSTEPS + 1);
    code_index(codec, &pace->wanted, SCENE_MAX_SUBSTEPS + 1);
    code_u32(codec, &pace->frames);
    code_index(codec, &pace->most_needed, ticks + 1);
    codec_require(codec, pace->substeps > 0 && pace->wanted > 0, "a number in it is out of range");
    passage->clocks.items[scene] = (SavedClock){(uint32_t)ticks, pace->substeps};
}

/* Beds go by slots. If they were cut in another way, all cloth wakes. */
static void code_sleep(const Passage *passage, Rig *rig)
{
    Codec *codec = passage->codec;
    uint32_t count = (uint32_t)rig->calms.count;
    code_u32(codec, &count);
    for (uint32_t b = 0; b < count && codec_is_sound(codec); ++b) {
        uint32_t unwanted = 0;
        code_u32(codec, count == rig->calms.count ? &rig->calms.items[b] : &unwanted);
    }
    for (size_t b = 0; count > 0 && b < passage->world->info.ball_count; ++b) {
        Vec3 unwanted = zero3();
        code_vector(codec, b < rig->ball_places.count ? &rig->ball_places.items[b] : &unwanted);
    }
}

static void code_drivers(const Passage *passage, Rig *rig)
{
    Codec *codec = passage->codec;
    code_bytes(codec, &rig->last_rank, sizeof rig->last_rank);
    if (codec->is_reading) {
        rig_free_drivers(rig);
    }
    CODE_COUNT(codec, rig->drivers, LEAST_DRIVER_BYTES);
    rig->pin_count = 0;
    FOR_DRIVERS (driver, rig) {
        code_driver(passage, driver, &rig->pin_count);
    }
    codec_require(codec, rig->pin_count >= passage->world->model.followers.count, "it lacks a pin");
}

BaizeStatus code_rig(const Passage *passage, History *history, BaizeError *error)
{
    Codec *codec = passage->codec;
    Rig *rig = snapshot_rig(passage->snapshot);
    if (codec_enter_needed(codec, "clocks")) {
        for (size_t s = 0; s < rig->paces.count; ++s) {
            code_clock(passage, rig, s);
        }
        codec_leave(codec);
    }
    for (size_t s = 0; codec->is_reading && s < rig->paces.count; ++s) {
        rig->paces.items[s].crowded = rig->paces.items[s].tolerated = rig->paces.items[s].yielding =
            0;
    }
    if (codec_enter(codec, "overloads")) {
        for (size_t s = 0; s < rig->paces.count; ++s) {
            code_u32(codec, &rig->paces.items[s].crowded);
            code_u32(codec, &rig->paces.items[s].tolerated);
            code_u32(codec, &rig->paces.items[s].yielding);
        }
        codec_leave(codec);
    }
    for (size_t b = 0; codec->is_reading && b < rig->calms.count; ++b) {
        rig->calms.items[b] = 0;
    }
    if (codec_enter(codec, "sleep")) {
        code_sleep(passage, rig);
        codec_leave(codec);
    }
    if (codec_enter_needed(codec, "rig")) {
        code_drivers(passage, rig);
        TRY(code_history(passage, history, error));
        codec_leave(codec);
    }
    return BAIZE_OK;
}
