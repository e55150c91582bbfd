/* Which beds sleep: what has stirred in a frame, and what that may have touched. */
#include <stdlib.h>

#include "mesh/bvh.h"
#include "sim/state/world.h"

/* Beds wake this many deep round those that are touched, so that calm ones lie between. */
#define WAKING_RINGS 2
#define CLUSTER 32

typedef ARRAY(Bounds) Boxes;

/* Boxes, with one round each CLUSTER of them. Those that follow each other are mostly near. */
typedef struct Movers {
    Boxes boxes;
    Boxes clusters;
} Movers;

bool bed_sleeps(const BaizeWorld *world, int bed)
{
    int scene = world->model.bed_plans.items[bed].scene;
    return world->rig.calms.items[bed] >= world->model.clocks.items[scene].calm_frames;
}

uint32_t sleep_count_scene(const BaizeWorld *world, size_t scene)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    uint32_t count = 0;
    for (int bed = clock->first_bed; bed < clock->bed_end; ++bed) {
        count += bed_sleeps(world, bed) ? world->model.bed_plans.items[bed].particles : 0;
    }
    return count;
}

void sleep_count(BaizeWorld *world)
{
    world->info.sleeping_particles = 0;
    for (size_t s = 0; world->sleep.beds.count > 0 && s < world->model.clocks.count; ++s) {
        world->info.sleeping_particles += sleep_count_scene(world, s);
    }
}

static void wake_cloth(const Model *model, Rig *rig, size_t cloth)
{
    const ClothPlan *plan = &model->plans.items[cloth];
    for (int b = 0; b < plan->bed_count; ++b) {
        rig->calms.items[plan->first_bed + b] = 0;
    }
}

void sleep_wake_scene(BaizeWorld *world, size_t scene)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    for (int bed = clock->first_bed; bed < clock->bed_end; ++bed) {
        world->rig.calms.items[bed] = 0;
    }
    sleep_count(world);
}

static bool is_carried_along(const BaizeWorld *world, const Driver *pin, Spell frame)
{
    const Cargo *cargo = &world->model.followers.items[pin->index];
    const Driver *carrier =
        rig_find(&world->rig, BAIZE_DRIVEN_COLLIDER, (uint32_t)cargo->carry.collider);
    return frame.begin <= cargo->end || (carrier != NULL && driver_is_busy(carrier, frame));
}

void sleep_begin_frame(BaizeWorld *world)
{
    const Model *model = &world->model;
    if (world->sleep.beds.count == 0) {
        return;
    }
    FOR_DRIVERS (driver, &world->rig) {
        Spell frame = frame_spell(world, (size_t)driver->scene, world->info.frame);
        if (driver->kind == BAIZE_DRIVEN_PIN &&
            (driver_is_busy(driver, frame) ||
             (driver->is_holding &&
              (is_soft(driver->pin.softness) ||
               (driver->pin.follows && is_carried_along(world, driver, frame)))))) {
            wake_cloth(model, &world->rig, driver->pin.cloth);
        }
    }
    for (size_t c = 0; c < model->plans.count; ++c) {
        const SceneClock *clock = &model->clocks.items[model->plans.items[c].ints.scene];
        if (model->plans.items[c].never_sleeps ||
            world->info.frame <= fmax(clock->seams_end, 0) * clock->fps ||
            (world->hand.count > 0 && world->hand.cloth == c)) {
            wake_cloth(model, &world->rig, c);
        }
    }
}

static void include(Bounds *bounds, const Bounds *other)
{
    for (int axis = 0; axis < 3; ++axis) {
        bounds->low[axis] = fmin(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = fmax(bounds->high[axis], other->high[axis]);
    }
}

static Bounds bounds_round(Vec3 center, Vec3 extent)
{
    Bounds bounds;
    vector_put(bounds.low, sub(center, extent));
    vector_put(bounds.high, add(center, extent));
    return bounds;
}

static BaizeStatus add_mover(Movers *movers, Bounds bounds, BaizeError *error)
{
    TRY(movers->boxes.count % CLUSTER == 0 ? ARRAY_PUSH(movers->clusters, bounds, error)
                                           : BAIZE_OK);
    include(&ARRAY_LAST(movers->clusters), &bounds);
    return ARRAY_PUSH(movers->boxes, bounds, error);
}

static bool is_touched(const Movers *movers, const Bounds *bounds)
{
    for (size_t c = 0; c < movers->clusters.count; ++c) {
        size_t end = bounds_meet(&movers->clusters.items[c], bounds) ? (c + 1) * CLUSTER : 0;
        for (size_t m = c * CLUSTER; m < end && m < movers->boxes.count; ++m) {
            if (bounds_meet(&movers->boxes.items[m], bounds)) {
                return true;
            }
        }
    }
    return false;
}

static Bounds collider_bounds(const Collider *rest, const Driver *driver, double now)
{
    Motion motion = motion_carrying(course_motion(&driver->course, now), driver->origin,
                                    driver->members.items->arm);
    Quaternion orientation = followed_by(driver->orientation, motion.orientation);
    double radius = rest->shape == SHAPE_PLANE ? HUGE_VAL : rest->radius;
    Vec3 extent = vec3(radius, radius, radius);
    for (int k = 0; k < 3; ++k) {
        Vec3 way = scale(rotated(orientation, spread3(rest->axes[k])), rest->half_size[k]);
        extent = add(extent, vec3(fabs(way.x), fabs(way.y), fabs(way.z)));
    }
    return bounds_round(motion.at.high, extent);
}

/* A mesh collider has a bed instead. */
static BaizeStatus add_colliders(const BaizeWorld *world, size_t scene, Movers *movers,
                                 BaizeError *error)
{
    Spell frame = frame_spell(world, scene, world->info.frame - 1);
    FOR_DRIVERS (driver, &world->rig) {
        if (driver->kind != BAIZE_DRIVEN_COLLIDER || driver->scene != (int)scene ||
            !driver_is_busy(driver, frame)) {
            continue;
        }
        const Collider *rest = &world->model.rest_colliders.items[driver->index].collider;
        if (rest->shape != SHAPE_MESH) {
            Bounds swept = collider_bounds(rest, driver, frame.begin);
            for (uint32_t k = 1; k <= world->model.clocks.items[scene].substeps; ++k) {
                Bounds bounds = collider_bounds(rest, driver, frame.begin + k);
                include(&swept, &bounds);
            }
            TRY(add_mover(movers, swept, error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_balls(BaizeWorld *world, size_t scene, const void *balls, Movers *movers,
                             BaizeError *error)
{
    const SceneClock *clock = &world->model.clocks.items[scene];
    uint32_t substeps = world->rig.paces.items[scene].substeps;
    for (uint32_t b = clock->first_ball; b < clock->ball_end; ++b) {
        Ball ball = world_ball(world, balls, b);
        Vec3 now = spread3(ball.position);
        Vec3 before = world->rig.ball_places.items[b];
        world->rig.ball_places.items[b] = now;
        double way = length_of(spread3(ball.move)) * substeps;
        double roll = length_of(spread3(ball.roll)) * substeps;
        if (fmax(fmax(way, roll), length_of(sub(now, before))) >= clock->rest_move) {
            double reach = world->model.free_balls.items[b].radius + way;
            Bounds swept = bounds_round(now, vec3(reach, reach, reach));
            Bounds start = bounds_round(before, vec3(reach, reach, reach));
            include(&swept, &start);
            TRY(add_mover(movers, swept, error));
        }
    }
    return BAIZE_OK;
}

/* What is known of a frame's end, and room to work in. */
typedef struct Review {
    BaizeWorld *world;
    const void *sightings;
    const void *balls;
    Movers movers;
    bool *touched; /* per bed */
} Review;

static Bounds bed_bounds(const Review *review, int bed, bool *has_stirred)
{
    Sighting sighting;
    backend_read_record(review->world->backend, review->sightings, (size_t)bed, &sighting,
                        sizeof sighting);
    double margin = review->world->model.bed_plans.items[bed].margin;
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
        bounds.low[axis] = sighting.low[axis] - margin;
        bounds.high[axis] = sighting.high[axis] + margin;
    }
    *has_stirred = sighting.stirred > 0;
    return bounds;
}

/* Marks the beds that the movers touch, and returns whether any of those is new and asleep. */
static bool mark_touched(const Review *review, const SceneClock *clock)
{
    bool wakes = false;
    for (int bed = clock->first_bed; bed < clock->bed_end; ++bed) {
        bool has_stirred = false;
        Bounds bounds = bed_bounds(review, bed, &has_stirred);
        if (!review->touched[bed] && (has_stirred || is_touched(&review->movers, &bounds))) {
            review->touched[bed] = true;
            wakes = wakes || bed_sleeps(review->world, bed);
        }
    }
    return wakes;
}

/* The movers become the beds that have stirred, or else those that are touched and asleep. */
static BaizeStatus gather_beds(Review *review, const SceneClock *clock, bool sleeping,
                               BaizeError *error)
{
    review->movers.boxes.count = review->movers.clusters.count = 0;
    for (int bed = clock->first_bed; bed < clock->bed_end; ++bed) {
        bool has_stirred = false;
        Bounds bounds = bed_bounds(review, bed, &has_stirred);
        if (sleeping ? review->touched[bed] && bed_sleeps(review->world, bed) : has_stirred) {
            TRY(add_mover(&review->movers, bounds, error));
        }
    }
    return BAIZE_OK;
}

/* The tasks of a shell are not by place, so it sleeps or wakes whole. So does any cloth that waking
 * a part of has not been enough for. */
static void spread_through_cloths(const Review *review, size_t scene, bool all)
{
    const Model *model = &review->world->model;
    for (const ClothPlan *plan = model->plans.items; plan < model->plans.items + model->plans.count;
         ++plan) {
        bool spreads = false;
        for (int b = 0; plan->ints.scene == (int)scene && b < plan->bed_count; ++b) {
            int bed = plan->first_bed + b;
            spreads = spreads || (review->touched[bed] &&
                                  (plan->triangles > 0 || (all && bed_sleeps(review->world, bed))));
        }
        for (int b = 0; spreads && b < plan->bed_count; ++b) {
            review->touched[plan->first_bed + b] = true;
        }
    }
}

static BaizeStatus review_scene(Review *review, size_t scene, bool *wakes, BaizeError *error)
{
    BaizeWorld *world = review->world;
    const SceneClock *clock = &world->model.clocks.items[scene];
    TRY(gather_beds(review, clock, false, error));
    TRY(add_colliders(world, scene, &review->movers, error));
    TRY(add_balls(world, scene, review->balls, &review->movers, error));
    bool disturbs = mark_touched(review, clock);
    for (int ring = 0; disturbs && ring < WAKING_RINGS; ++ring) {
        TRY(gather_beds(review, clock, true, error));
        mark_touched(review, clock);
    }
    spread_through_cloths(review, scene, world->sleep.wakings > 0);
    uint32_t *calms = (disturbs ? snapshot_rig(world->start) : &world->rig)->calms.items;
    for (int bed = clock->first_bed; bed < clock->bed_end; ++bed) {
        bool is_hull = world->model.bed_plans.items[bed].cloth >= (int)world->model.plans.count;
        calms[bed] = review->touched[bed] || is_hull
                         ? 0
                         : calms[bed] + (!disturbs && calms[bed] < clock->calm_frames);
    }
    *wakes = *wakes || disturbs;
    return BAIZE_OK;
}

BaizeStatus sleep_review(BaizeWorld *world, bool *again, BaizeError *error)
{
    size_t beds = world->sleep.beds.count;
    if (beds == 0) {
        return BAIZE_OK;
    }
    const Pass pass = {KERNEL_survey_beds, 0, (int)beds, BED_ITEMS, BED_ITEMS * SIGHTING_REALS, 0};
    TRY(world_launch_apart(world, &pass, error));
    const Loan loans[] = {{BUFFER_sightings, ACCESS_READ}, {BUFFER_balls, ACCESS_READ}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    Review review = {world, data[0], data[1], .touched = calloc(beds, sizeof(bool))};
    BaizeStatus status = review.touched != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    for (size_t s = 0; status == BAIZE_OK && s < world->model.clocks.count; ++s) {
        const SceneClock *clock = &world->model.clocks.items[s];
        status =
            clock->bed_end > clock->first_bed ? review_scene(&review, s, again, error) : status;
    }
    free(review.movers.boxes.items);
    free(review.movers.clusters.items);
    free(review.touched);
    world->sleep.wakings = *again ? world->sleep.wakings + 1 : 0;
    sleep_count(world);
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, status, error);
}
