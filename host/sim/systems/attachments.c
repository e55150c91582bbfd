/* Taking hold and letting go. */
#include <stdlib.h>

#include "scene/constraints/path.h"
#include "sim/state/world.h"

/* m: how far outside a region a particle may lie. */
#define REGION_SLACK 1e-6

Motion driver_motion(const Driver *driver, double now)
{
    return motion_carrying(course_motion(&driver->course, now), driver->origin, zero3());
}

/* Returns whether it should hold from `now` on, and lowers *next to when that changes. It holds for
 * the whole substeps within its time, or for one if there are none. */
static bool is_due(const Driver *driver, double now, double *next)
{
    size_t count = driver->course.spells.count;
    for (size_t i = 0; i < (count > 0 ? count : 1); ++i) {
        Spell spell = count > 0 ? driver->course.spells.items[i] : driver->life;
        spell = (Spell){fmax(spell.begin, driver->life.begin), fmin(spell.end, driver->life.end)};
        double take = ceil(spell.begin);
        double release = fmax(floor(spell.end), take + 1);
        if (spell.begin <= spell.end && now < release) {
            *next = fmin(*next, now < take ? take : release);
            return now >= take;
        }
    }
    return false;
}

bool driver_changes_hold(const Driver *driver, Spell frame)
{
    double next = driver->has_selected ? HUGE_VAL : ceil(driver->life.begin);
    is_due(driver, frame.begin, &next);
    return next <= frame.end + 1;
}

bool driver_is_busy(const Driver *driver, Spell frame)
{
    double next = HUGE_VAL;
    bool holds = is_due(driver, frame.begin, &next);
    bool is_busy = driver_changes_hold(driver, frame);
    for (int t = 0; holds && t < TRACK_COUNT; ++t) {
        const Track *track = &driver->course.tracks[t];
        for (size_t p = 0; p < track->count; ++p) {
            const Piece *piece = &track->items[p];
            double start = piece->start[0] + piece->start[1];
            double end = piece->rate[0] == 0    ? start
                         : p + 1 < track->count ? piece[1].start[0] + piece[1].start[1]
                                                : HUGE_VAL;
            is_busy = is_busy || (start <= frame.end + 1 && end >= frame.begin - 1);
        }
    }
    return is_busy;
}

/* Fits the path to a pivot that is here with this move, and to members whose arms now hold their
 * positions. What is held from the very start is put on its path instead. */
static void anchor(Driver *driver, Vec3 pivot, Vec3 move, double now, bool from_start)
{
    Course *course = &driver->course;
    driver->origin = course->is_absolute ? zero3() : driver->home;
    if (course->has_spring) {
        course_start_spring(course, now, sub(pivot, driver->origin), move);
    }
    Motion motion = course_motion(course, now);
    if (!from_start && !course->is_absolute && !course->has_spring) {
        driver->origin = sub(pivot, motion.at.high);
    }
    Quaternion back = from_start ? quaternion(zero3(), 1) : undoing(motion.orientation);
    driver->orientation = followed_by(driver->orientation, back);
    bool gathers = course->gathers && driver->kind == BAIZE_DRIVEN_PIN;
    FOR_MEMBERS (member, driver) {
        member->arm = gathers ? zero3() : rotated(back, sub(member->arm, pivot));
    }
}

void driver_change_course(Driver *driver, Course course, double now)
{
    Motion old = driver_motion(driver, now);
    course_free(&driver->course);
    driver->course = course;
    driver->has_moved = true;
    driver->is_scenes = false;
    if (!driver->is_holding) {
        driver->rank = 0;
        return;
    }
    FOR_MEMBERS (member, driver) {
        member->arm = add(old.at.high, rotated(old.orientation, member->arm));
    }
    driver->orientation = followed_by(driver->orientation, old.orientation);
    Vec3 shift = course.has_pivot ? sub(course.pivot, old.at.high) : zero3();
    driver->home = add(driver->home, shift);
    driver->lever = add(driver->lever, shift);
    anchor(driver, add(old.at.high, shift), add(old.move, cross3(old.spin, shift)), now, false);
}

/* The buffers that an update works in. */
enum {
    LOAN_POSITION,
    LOAN_LOW,
    LOAN_MOVE,
    LOAN_NEXT,
    LOAN_MASS,
    LOAN_BALLS,
    LOAN_QUILTS,
    LOAN_COUNT
};

typedef struct Update {
    BaizeWorld *world;
    void *data[LOAN_COUNT];
    bool *marks; /* per slot; all false between uses */
} Update;

static Vec3 slot_position(const Update *update, int slot)
{
    return add(world_slot_vector(update->world, update->data[LOAN_POSITION], slot),
               world_slot_vector(update->world, update->data[LOAN_LOW], slot));
}

static bool is_in_region(const Update *update, const Driver *driver, int slot)
{
    double position[3];
    vector_put(position, slot_position(update, slot));
    return pin_region_holds(&driver->pin, position, REGION_SLACK);
}

/* A region takes the particles that have been torn off too, which are no vertices. */
static BaizeStatus select_region(const Update *update, Driver *driver, BaizeError *error)
{
    const Model *model = &update->world->model;
    uint32_t cloth = driver->pin.cloth;
    for (uint32_t v = cloth_first_vertex(model, cloth); v < model->cloth_ends.items[cloth]; ++v) {
        TRY(is_in_region(update, driver, model->vertex_slots.items[v])
                ? ARRAY_PUSH(driver->vertices, v, error)
                : BAIZE_OK);
    }
    ClothInts ints = model->plans.items[cloth].ints;
    for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
        if (backend_real(update->world->backend, update->data[LOAN_MASS], (size_t)slot) > 0 &&
            is_in_region(update, driver, slot)) {
            TRY(ARRAY_PUSH(driver->members, (Member){.index = slot}, error));
        }
    }
    return BAIZE_OK;
}

/* Welded vertices share a slot. */
static BaizeStatus select_listed(const Update *update, Driver *driver, BaizeError *error)
{
    for (size_t k = 0; k < driver->vertices.count; ++k) {
        int slot = update->world->model.vertex_slots.items[driver->vertices.items[k]];
        TRY(update->marks[slot] ? BAIZE_OK
                                : ARRAY_PUSH(driver->members, (Member){.index = slot}, error));
        update->marks[slot] = true;
    }
    FOR_MEMBERS (member, driver) {
        update->marks[member->index] = false;
    }
    return BAIZE_OK;
}

static BaizeStatus select_members(const Update *update, Driver *driver, double now,
                                  BaizeError *error)
{
    driver->has_selected = true;
    TRY(driver->pin.select == BAIZE_SELECT_VERTICES ? select_listed(update, driver, error)
                                                    : select_region(update, driver, error));
    if (driver->members.count > 0) {
        return BAIZE_OK;
    }
    Model *model = &update->world->model;
    TRY(text_list_add(&model->warnings, error,
                      "pin %s grasped nothing: at %.6g s, no vertex of cloth '%s' was in its %s",
                      driver->name, now / driver->course.rate,
                      model->plans.items[driver->pin.cloth].name,
                      driver->pin.select == BAIZE_SELECT_BOX ? "box" : "sphere"));
    text_list_drop_repeat(&model->warnings); /* after a restore */
    return BAIZE_OK;
}

static void take_hold(const Update *update, Driver *driver, double now)
{
    BaizeWorld *world = update->world;
    Vec3 middle = zero3();
    Vec3 move = zero3();
    FOR_MEMBERS (member, driver) {
        if (driver->kind == BAIZE_DRIVEN_PIN) {
            member->arm = slot_position(update, member->index);
            member->obeys = true;
            double share = 1 / (double)driver->members.count;
            middle = add_scaled(middle, member->arm, share);
            move =
                add_scaled(move, world_slot_vector(world, update->data[LOAN_MOVE], member->index),
                           share / (driver->course.rate * pace_step(world, (size_t)driver->scene)));
        } else if (driver->kind == BAIZE_DRIVEN_BALL) {
            Ball ball = world_ball(world, update->data[LOAN_BALLS], (size_t)member->index);
            middle = member->arm = add(spread3(ball.position), spread3(ball.low));
            move =
                scale(spread3(ball.move), (double)world->rig.paces.items[driver->scene].substeps /
                                              world->model.clocks.items[driver->scene].substeps);
        } else {
            const RestCollider *rest = &world->model.rest_colliders.items[member->index];
            member->arm = add(spread3(rest->collider.center), spread3(rest->collider.center_low));
            middle = spread3(rest->middle);
        }
    }
    /* A pivot is given for the first time, and then goes with the members. */
    if (driver->rank == 0) {
        driver->lever = driver->course.has_pivot ? sub(driver->course.pivot, middle) : zero3();
    }
    driver->is_holding = true;
    driver->rank = ++world->rig.last_rank;
    driver->home = add(middle, driver->lever);
    anchor(driver, driver->home, move, now, now == 0 && driver->is_scenes);
}

static BaizeStatus visit_drivers(const Update *update, bool with_paths, BaizeError *error)
{
    Rig *rig = &update->world->rig;
    FOR_DRIVERS (driver, rig) {
        if ((driver->has_moved || driver->pin.follows) != with_paths) {
            continue;
        }
        double now = scene_now(update->world, driver->scene);
        double next = driver->has_selected ? HUGE_VAL : ceil(driver->life.begin);
        if (next <= now) {
            TRY(select_members(update, driver, now, error));
            next = HUGE_VAL;
        }
        bool due = is_due(driver, now, &next) && driver->members.count > 0;
        if (due != driver->is_holding && driver->kind != BAIZE_DRIVEN_BALL &&
            update->world->model.patch_count > 0) {
            ((QuiltFlags *)update->data[LOAN_QUILTS])[driver->scene].is_stale = true;
        }
        if (due && !driver->is_holding) {
            take_hold(update, driver, now);
        }
        driver->is_holding = due;
        double ticks = update->world->model.clocks.items[driver->scene].substeps;
        double frame = floor(next / ticks);
        double substep =
            fmod(next, ticks) * fmax(rig->paces.items[driver->scene].substeps / ticks, 1);
        if (next < HUGE_VAL && (frame < rig->next_frame ||
                                (frame == rig->next_frame && substep < rig->next_substep))) {
            rig->next_frame = frame;
            rig->next_substep = (uint32_t)substep;
        }
    }
    return BAIZE_OK;
}

/* A particle that comes back from another pin to a hard one is held where that has left it. */
static void pin_members(const Update *update, Driver *driver)
{
    BaizeWorld *world = update->world;
    Motion motion = driver_motion(driver, scene_now(world, driver->scene));
    FOR_MEMBERS (member, driver) {
        size_t slot = (size_t)member->index;
        bool obeyed = member->obeys;
        member->obeys = !update->marks[slot];
        update->marks[slot] = true;
        if (!member->obeys) {
            continue;
        }
        if (!obeyed && !is_soft(driver->pin.softness)) {
            member->arm = rotated(undoing(motion.orientation),
                                  sub(slot_position(update, member->index), motion.at.high));
        }
        if (!is_soft(driver->pin.softness)) {
            member->inverse_mass = backend_real(world->backend, update->data[LOAN_MASS], slot);
            backend_set_real(world->backend, update->data[LOAN_MASS], slot, 0);
            world_set_slot_vector(world, update->data[LOAN_MOVE], member->index, zero3());
            world_set_slot_vector(world, update->data[LOAN_NEXT], member->index, zero3());
        }
    }
}

static void unpin(const BaizeWorld *world, void *inverse_masses)
{
    FOR_DRIVERS (driver, &world->rig) {
        FOR_MEMBERS (member, driver) {
            if (member->inverse_mass > 0) {
                backend_set_real(world->backend, inverse_masses, (size_t)member->index,
                                 member->inverse_mass);
            }
        }
    }
}

BaizeStatus rig_unpin(BaizeWorld *world, BaizeError *error)
{
    TRY(sleep_thaw(world, error));
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_inverse_mass, ACCESS_CHANGE, &data, error));
    unpin(world, data);
    return world->backend->ops->unmap(world->backend, BUFFER_inverse_mass, data, error);
}

static int compare_ranks(const void *first, const void *second)
{
    uint64_t a = (*(const Driver *const *)first)->rank;
    uint64_t b = (*(const Driver *const *)second)->rank;
    return (a < b) - (a > b);
}

/* `pins` has room for every driver. */
static BaizeStatus update_in(const Update *update, Driver **pins, BaizeError *error)
{
    Rig *rig = &update->world->rig;
    unpin(update->world, update->data[LOAN_MASS]);
    rig->next_frame = HUGE_VAL;
    /* Of two that take hold at once, the one that moves ranks higher. */
    TRY(visit_drivers(update, false, error));
    TRY(visit_drivers(update, true, error));
    size_t count = 0;
    FOR_DRIVERS (driver, rig) {
        FOR_MEMBERS (member, driver) {
            member->inverse_mass = 0;
        }
        if (driver->kind == BAIZE_DRIVEN_PIN && driver->is_holding) {
            pins[count++] = driver;
        }
    }
    qsort(pins, count, sizeof(Driver *), compare_ranks);
    for (size_t p = 0; p < count; ++p) {
        pin_members(update, pins[p]);
    }
    return BAIZE_OK;
}

BaizeStatus rig_update(BaizeWorld *world, BaizeError *error)
{
    static const Loan loans[LOAN_COUNT] = {
        {BUFFER_position, ACCESS_READ},       {BUFFER_low, ACCESS_READ},
        {BUFFER_move, ACCESS_CHANGE},         {BUFFER_next, ACCESS_CHANGE},
        {BUFFER_inverse_mass, ACCESS_CHANGE}, {BUFFER_balls, ACCESS_READ},
        {BUFFER_quilt_flags, ACCESS_CHANGE}};
    TRY(sleep_thaw(world, error));
    Update update = {world, {0}, calloc((size_t)world->model.stride, sizeof(bool))};
    Driver **pins = calloc(world->rig.drivers.count + 1, sizeof(Driver *));
    BaizeStatus status = update.marks != NULL && pins != NULL
                             ? backend_borrow(world->backend, loans, LOAN_COUNT, update.data, error)
                             : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        status = backend_give_back(world->backend, loans, LOAN_COUNT, update.data,
                                   update_in(&update, pins, error), error);
    }
    free(update.marks);
    free(pins);
    TRY(status);

    TRY(rig_upload_pins(world, error));
    return rig_upload(world, error);
}
