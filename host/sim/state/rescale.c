#include "sim/state/rescale.h"

#include <float.h>
#include <stddef.h>

const Mapping RESCALED[RESCALED_COUNT] = {
    {BUFFER_move, ACCESS_CHANGE},         {BUFFER_supports, ACCESS_CHANGE},
    {BUFFER_balls, ACCESS_CHANGE},        {BUFFER_ball_contacts, ACCESS_CHANGE},
    {BUFFER_joint_states, ACCESS_CHANGE}, {BUFFER_ball_travel, ACCESS_CHANGE}};

enum {
    MOVES,
    SUPPORTS,
    BALLS,
    CONTACTS,
    JOINTS,
    TRAVELS
};

/* Reals of a record that have h in their unit, to this power. */
typedef struct Quantity {
    size_t offset;
    size_t bytes;
    int power;
} Quantity;

#define QUANTITY(Record, member, power)                                                            \
    {                                                                                              \
        offsetof(Record, member), sizeof(((Record *)NULL)->member), power                          \
    }

static const Quantity BALL[] = {
    QUANTITY(Ball, move, 1), QUANTITY(Ball, roll, 1), QUANTITY(Ball, support_advance, 1), {0}};
static const Quantity BALL_CONTACT[] = {
    QUANTITY(BallContact, carried, 1), QUANTITY(BallContact, impulse, 2), {0}};
static const Quantity JOINT[] = {QUANTITY(JointState, impulse, 2),
                                 QUANTITY(JointState, tension, 2),
                                 QUANTITY(JointState, drift, 2),
                                 {0}};

typedef struct Rescaling {
    const Backend *backend;
    void *const *data;
    double ratio;
    bool is_finite;
} Rescaling;

bool rescale_real(const Backend *backend, void *data, size_t index, double factor)
{
    double value = backend_real(backend, data, index) * factor;
    bool is_finite = fabs(value) <= FLT_MAX;
    if (is_finite) {
        backend_set_real(backend, data, index, fabs(value) < 1e-18 ? 0 : value);
    }
    return is_finite;
}

static void rescale_run(Rescaling *r, int which, size_t first, size_t count, int power)
{
    double factor = power == 1 ? r->ratio : r->ratio * r->ratio;
    for (size_t i = first; !r->backend->is_unused[RESCALED[which].buffer] && i < first + count;
         ++i) {
        r->is_finite = rescale_real(r->backend, r->data[which], i, factor) && r->is_finite;
    }
}

static void rescale_record(Rescaling *r, int which, size_t index, const Quantity *quantities)
{
    size_t start = index * BUFFER_INFO[RESCALED[which].buffer].record_bytes;
    for (const Quantity *q = quantities; q->bytes > 0; ++q) {
        rescale_run(r, which, (start + q->offset) / sizeof(Real), q->bytes / sizeof(Real),
                    q->power);
    }
}

bool rescale_scene(const BaizeWorld *world, size_t scene, double ratio, void *const *data)
{
    const Model *model = &world->model;
    const ScenePlan *scene_plan = &model->scene_plans.items[scene];
    Rescaling r = {world->backend, data, ratio, true};
    size_t stride = (size_t)model->stride;
    for (size_t c = scene_plan->first_cloth; c < scene_plan->cloth_end; ++c) {
        size_t first = (size_t)model->cloth_plans.items[c].ints.first_slot;
        size_t slots = (size_t)model->cloth_plans.items[c].ints.slots;
        for (size_t axis = 0; axis < 3; ++axis) {
            rescale_run(&r, MOVES, axis * stride + first, slots, 1);
        }
        rescale_run(&r, SUPPORTS, SUPPORT_ADVANCE * stride + first, slots, 1);
    }
    for (size_t b = scene_plan->first_ball; b < scene_plan->ball_end; ++b) {
        rescale_record(&r, BALLS, b, BALL);
        for (size_t k = 0; k < BALL_CONTACTS; ++k) {
            rescale_record(&r, CONTACTS, b * BALL_CONTACTS + k, BALL_CONTACT);
        }
        ((unsigned *)data[TRAVELS])[scene] = ANY_TRAVEL;
    }
    for (size_t t = 0; t < model->joint_places.count; ++t) {
        if (model->joint_places.items[t].scene == scene) {
            rescale_record(&r, JOINTS, model->joint_places.items[t].index, JOINT);
        }
    }
    return r.is_finite;
}

BaizeStatus rescale_new_balls(BaizeWorld *world, uint32_t first, BaizeError *error)
{
    void *data[RESCALED_COUNT];
    TRY(backend_map(world->backend, RESCALED, RESCALED_COUNT, data, error));
    for (uint32_t b = first; b < world->info.ball_count; ++b) {
        int scene = body_scene(&world->model, BAIZE_DRIVEN_BALL, b);
        double ticks = (double)world->model.scene_plans.items[scene].substeps /
                       world->host_state.adaptive_substeps.items[scene].substeps;
        rescale_record(&(Rescaling){world->backend, data, ticks, true}, BALLS, b, BALL);
    }
    return backend_unmap(world->backend, RESCALED, RESCALED_COUNT, data, BAIZE_OK, error);
}
