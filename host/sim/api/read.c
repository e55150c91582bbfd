/* Reading a world's state, in the scene's order and in SI units. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "baize/seam.h"
#include "base/maths.h"
#include "sim/state/world.h"

#include "kernels/display/lod_vertex.h"

static double vertex_real(const BaizeWorld *world, const void *planes, size_t vertex, size_t axis)
{
    size_t slot = (size_t)world->model.vertex_slots.items[vertex];
    return backend_real(world->backend, planes, axis * (size_t)world->model.stride + slot);
}

static BaizeStatus read_doubles(BaizeWorld *world, BufferId buffer, bool adding, double *xyz,
                                BaizeError *error)
{
    void *planes = NULL;
    TRY(world->backend->ops->map(world->backend, buffer, ACCESS_READ, &planes, error));
    for (size_t v = 0; v < world->info.particle_count; ++v) {
        for (size_t axis = 0; axis < 3; ++axis) {
            double value = vertex_real(world, planes, v, axis);
            xyz[3 * v + axis] = adding ? xyz[3 * v + axis] + value : value;
        }
    }
    return world->backend->ops->unmap(world->backend, buffer, planes, error);
}

static BaizeStatus make_room(BaizeWorld *world, BaizeError *error)
{
    size_t needed = 3 * (size_t)world->info.particle_count;
    return ARRAY_GROW(world->vectors, needed - world->vectors.count, error);
}

BaizeStatus world_read_into_vectors(BaizeWorld *world, BaizeError *error)
{
    TRY(make_room(world, error));
    TRY(read_doubles(world, BUFFER_position, false, world->vectors.items, error));
    return read_doubles(world, BUFFER_low, true, world->vectors.items, error);
}

/* A vertex's position or move, from those of the coarse cloth in the world's vectors. */
static Vec3 detail_vector(const BaizeWorld *world, size_t vertex, bool is_position)
{
    const Detail *detail = &world->model.lod.details.items[vertex];
    Vec3 at[3];
    for (int k = 0; k < 3; ++k) {
        at[k] = splat3(world->vectors.items + 3 * (size_t)detail->corners[k]);
    }
    return (is_position ? detail_position : detail_blend)(detail->reals, at[0], at[1], at[2]);
}

/* Positions as they are, or moves as velocities. */
static BaizeStatus read_floats(BaizeWorld *world, BufferId buffer, float *xyz,
                               uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_room(xyz, vertex_count, world->info.vertex_count, "vertices", error));
    const Lod *lod = &world->model.lod;
    if (lod->details.count > 0) {
        TRY(make_room(world, error));
        TRY(read_doubles(world, buffer, false, world->vectors.items, error));
    }
    void *planes = NULL;
    TRY(world->backend->ops->map(world->backend, buffer, ACCESS_READ, &planes, error));
    size_t v = 0;
    for (size_t scene = 0; scene < world->model.scene_plans.count; ++scene) {
        uint32_t end = world->model.scene_plans.items[scene].vertex_end;
        double factor = buffer == BUFFER_move ? 1 / substeps_step(world, scene) : 1;
        for (; v < vertex_count && lod_stand_in(lod, (uint32_t)v) < end; ++v) {
            Vec3 vector =
                lod->details.count > 0
                    ? detail_vector(world, v, buffer == BUFFER_position)
                    : world_slot_vector(world, planes, world->model.vertex_slots.items[v]);
            xyz[3 * v] = (float)(vector.x * factor);
            xyz[3 * v + 1] = (float)(vector.y * factor);
            xyz[3 * v + 2] = (float)(vector.z * factor);
        }
    }
    return world->backend->ops->unmap(world->backend, buffer, planes, error);
}

BaizeStatus baize_world_read_positions(BaizeWorld *world, float *xyz, uint32_t vertex_count,
                                       BaizeError *error)
{
    return read_floats(world, BUFFER_position, xyz, vertex_count, error);
}

BaizeStatus baize_world_read_velocities(BaizeWorld *world, float *xyz, uint32_t vertex_count,
                                        BaizeError *error)
{
    return read_floats(world, BUFFER_move, xyz, vertex_count, error);
}

BaizeStatus baize_world_read_precise_positions(BaizeWorld *world, double *xyz,
                                               uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_room(xyz, vertex_count, world->info.vertex_count, "vertices", error));
    if (world->model.lod.details.count == 0) {
        TRY(read_doubles(world, BUFFER_position, false, xyz, error));
        return read_doubles(world, BUFFER_low, true, xyz, error);
    }
    TRY(world_read_into_vectors(world, error));
    for (size_t v = 0; v < vertex_count; ++v) {
        vector_put(xyz + 3 * v, detail_vector(world, v, true));
    }
    return BAIZE_OK;
}

const char *baize_ball_motion_name(BaizeBallMotion motion)
{
    static const char *const names[] = {"rest",    "spinning", "sliding",
                                        "rolling", "airborne", "pocketed"};
    _Static_assert((int)BAIZE_BALL_POCKETED == MOTION_POCKETED, "the kernels' order is the API's");
    return (unsigned)motion < COUNT_OF(names) ? names[motion] : NULL;
}

BaizeStatus baize_world_read_balls(BaizeWorld *world, BaizeBallState *balls, uint32_t ball_count,
                                   BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_room(balls, ball_count, world->info.ball_count, "balls", error));
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_balls, ACCESS_READ, &data, error));
    size_t b = 0;
    for (size_t scene = 0; scene < world->model.scene_plans.count; ++scene) {
        const ScenePlan *clock = &world->model.scene_plans.items[scene];
        double step = substeps_step(world, scene);
        for (; b < clock->ball_end; ++b) {
            Ball ball = world_ball(world, data, b);
            for (int axis = 0; axis < 3; ++axis) {
                balls[b].position[axis] = ball.position[axis] + ball.low[axis];
                balls[b].velocity[axis] = ball.move[axis] / step;
                balls[b].spin[axis] =
                    ball.roll[axis] / (world->model.free_balls.items[b].radius * step);
            }
            memcpy(balls[b].orientation, ball.orientation, sizeof ball.orientation);
            balls[b].motion = (BaizeBallMotion)ball.motion;
            balls[b].pocket = ball.pocket > 0 ? (int32_t)ball.pocket - 1 : BAIZE_POCKET_NONE;
        }
    }
    return world->backend->ops->unmap(world->backend, BUFFER_balls, data, error);
}

/* Adds to a sum in `mean`. With `links`, the edges' ends are looked up there. */
static void add_stretch(const Edge *edges, size_t count, const double *xyz, const int *links,
                        BaizeStretch *stretch)
{
    for (const Edge *edge = edges; count > 0; ++edge, --count) {
        size_t a = links != NULL ? (size_t)links[edge->a] : edge->a;
        size_t b = links != NULL ? (size_t)links[edge->b] : edge->b;
        double strain = fabs(point_distance(xyz + 3 * a, xyz + 3 * b) / edge->rest - 1);
        stretch->mean += strain;
        stretch->max = strain > stretch->max ? strain : stretch->max;
    }
}

BaizeStatus baize_world_measure_stretch(BaizeWorld *world, BaizeStretch *stretch, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(stretch, error);
    TRY(world_read_into_vectors(world, error));
    const Model *model = &world->model;
    BaizeStretch sum = {0};
    add_stretch(model->edges.items, model->edges.count, world->vectors.items, NULL, &sum);
    if (model->can_tear) {
        Torn torn = {0};
        BaizeStatus status = torn_read(world, &torn, error);
        if (status == BAIZE_OK) {
            add_stretch(model->torn_edges.items, model->torn_edges.count, torn.positions,
                        torn.links, &sum);
        }
        free(torn.positions);
        free(torn.links);
        TRY(status);
    }
    double count = fmax((double)(model->edges.count + model->torn_edges.count), 1);
    *stretch = (BaizeStretch){sum.mean / count, isnan(sum.mean) ? sum.mean : sum.max};
    return BAIZE_OK;
}

BaizeStatus baize_world_measure_seams(BaizeWorld *world, double *widest, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(widest, error);
    size_t count = world->model.seam_stitches.count;
    TRY(count > 0 ? world_read_into_vectors(world, error) : BAIZE_OK);
    *widest = 0;
    for (size_t i = 0; i < count; ++i) {
        SeamStitch stitch = world->model.seam_stitches.items[i];
        Vec3 ends[3];
        for (int k = 0; k < 3; ++k) {
            ends[k] = splat3(world->vectors.items + 3 * (size_t)stitch.vertices[k]);
        }
        double length =
            length_of(sub(add_scaled(ends[1], sub(ends[2], ends[1]), stitch.along), ends[0]));
        *widest = length > *widest || isnan(length) ? length : *widest;
    }
    return BAIZE_OK;
}

/* Balls' contacts, stitches, spring joints, and triangles, which are kept in the input's order.
 * Torn particles have no such order, and are taken as the slots have them. */
static BaizeStatus hash_records(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    Backend *backend = world->backend;
    const BufferId buffers[] = {
        BUFFER_ball_contacts, BUFFER_stitch_states, BUFFER_joint_states, BUFFER_triangle_state,
        BUFFER_position,      BUFFER_low,           BUFFER_move};
    for (size_t i = 0; i < (world->model.can_tear ? COUNT_OF(buffers) : 4); ++i) {
        void *data = NULL;
        TRY(backend->ops->map(backend, buffers[i], ACCESS_READ, &data, error));
        *hash = XXH3_64bits_withSeed(data, backend->buffer_bytes[buffers[i]], *hash);
        TRY(backend->ops->unmap(backend, buffers[i], data, error));
    }
    return BAIZE_OK;
}

/* Three of its planes, from `first` on, into the world's vectors. */
static BaizeStatus read_contact_history(BaizeWorld *world, size_t first, BaizeError *error)
{
    Backend *backend = world->backend;
    void *data = NULL;
    TRY(backend->ops->map(backend, BUFFER_contact_history, ACCESS_READ, &data, error));
    for (size_t v = 0; v < world->info.particle_count; ++v) {
        int slot = world->model.vertex_slots.items[v] + (int)first * world->model.stride;
        store3(world->vectors.items + 3 * v, 1, world_slot_vector(world, data, slot));
    }
    return backend->ops->unmap(backend, BUFFER_contact_history, data, error);
}

BaizeStatus baize_world_state_hash(BaizeWorld *world, uint64_t *hash, BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(hash, error);
    TRY(make_room(world, error));
    uint64_t running = host_state_hash(&world->host_state);
    const BufferId vectors[] = {BUFFER_position, BUFFER_low, BUFFER_move, BUFFER_backing,
                                BUFFER_sleep_state};
    const bool matter[] = {true, true, true,
                           world->info.ball_count + world->model.joint_places.count > 0,
                           world->model.sleep_block_plans.count > 0};
    for (size_t i = 0; i < COUNT_OF(vectors); ++i) {
        if (!matter[i]) {
            continue;
        }
        TRY(read_doubles(world, vectors[i], false, world->vectors.items, error));
        running = XXH3_64bits_withSeed(world->vectors.items, world->vectors.count * sizeof(double),
                                       running);
    }
    for (size_t first = 0; world->model.patch_count > 0 && first + 3 <= HISTORY_PLANES;
         first += 2) {
        TRY(read_contact_history(world, first, error));
        running = XXH3_64bits_withSeed(world->vectors.items, world->vectors.count * sizeof(double),
                                       running);
    }
    TRY(hash_records(world, &running, error));
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_balls, ACCESS_READ, &data, error));
    for (size_t b = 0; b < world->info.ball_count; ++b) {
        Ball ball = world_ball(world, data, b);
        running = XXH3_64bits_withSeed(&ball, sizeof ball, running);
    }
    TRY(world->backend->ops->unmap(world->backend, BUFFER_balls, data, error));
    TRY(world->backend->ops->map(world->backend, BUFFER_ball_systems, ACCESS_READ, &data, error));
    for (const BallSystemState *state = data;
         state < (const BallSystemState *)data + world->model.scene_plans.count; ++state) {
        running = XXH3_64bits_withSeed(&state->shots_played, sizeof state->shots_played, running);
    }
    *hash = running;
    return world->backend->ops->unmap(world->backend, BUFFER_ball_systems, data, error);
}
