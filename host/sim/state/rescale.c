#include "sim/state/rescale.h"

#include <float.h>
#include <stddef.h>

/* A member of a record whose unit contains h to this power. */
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
    const MappedBuffers *buffers;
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

static void rescale_run(Rescaling *r, BufferId buffer, size_t first, size_t count, int power)
{
    const Backend *backend = r->buffers->backend;
    double factor = power == 1 ? r->ratio : r->ratio * r->ratio;
    for (size_t i = first; !backend->is_unused[buffer] && i < first + count; ++i) {
        r->is_finite = rescale_real(backend, r->buffers->data[buffer], i, factor) && r->is_finite;
    }
}

static void rescale_record(Rescaling *r, BufferId buffer, size_t index, const Quantity *quantities)
{
    size_t start = index * BUFFER_INFO[buffer].record_bytes;
    for (const Quantity *q = quantities; q->bytes > 0; ++q) {
        rescale_run(r, buffer, (start + q->offset) / sizeof(Real), q->bytes / sizeof(Real),
                    q->power);
    }
}

bool rescale_buffers(const BaizeWorld *world, size_t scene, double ratio,
                     const MappedBuffers *buffers)
{
    const Model *model = &world->model;
    const ScenePlan *plan = &model->scene_plans.items[scene];
    Rescaling r = {buffers, ratio, true};
    size_t stride = (size_t)model->stride;
    for (size_t c = plan->first_cloth; c < plan->cloth_end; ++c) {
        size_t first = (size_t)model->cloth_plans.items[c].ints.first_slot;
        size_t slots = (size_t)model->cloth_plans.items[c].ints.slots;
        for (size_t axis = 0; axis < 3; ++axis) {
            rescale_run(&r, BUFFER_move, axis * stride + first, slots, 1);
        }
        rescale_run(&r, BUFFER_supports, SUPPORT_ADVANCE * stride + first, slots, 1);
    }
    for (size_t b = plan->first_ball; b < plan->ball_end; ++b) {
        rescale_record(&r, BUFFER_balls, b, BALL);
        for (size_t k = 0; k < BALL_CONTACTS; ++k) {
            rescale_record(&r, BUFFER_ball_contacts, b * BALL_CONTACTS + k, BALL_CONTACT);
        }
        buffers->ball_travel[scene] = ANY_TRAVEL;
    }
    for (size_t t = 0; t < model->joint_indices.count; ++t) {
        if (model->joint_indices.items[t].scene == scene) {
            rescale_record(&r, BUFFER_joint_states, model->joint_indices.items[t].index, JOINT);
        }
    }
    return r.is_finite;
}

BaizeStatus rescale_scene(BaizeWorld *world, size_t scene, double ratio, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(move), WRITING(supports),
                    WRITING(balls), WRITING(ball_contacts), WRITING(joint_states),
                    WRITING(ball_travel)));
    (void)rescale_buffers(world, scene, ratio, &mapped);
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus rescale_new_balls(BaizeWorld *world, uint32_t first, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(balls)));
    for (uint32_t b = first; b < world->info.ball_count; ++b) {
        int scene = body_scene(&world->model, BAIZE_DRIVEN_BALL, b);
        double ticks = (double)world_scene(world, scene)->substeps / world_substeps(world, scene);
        rescale_record(&(Rescaling){&mapped, ticks, true}, BUFFER_balls, b, BALL);
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}
