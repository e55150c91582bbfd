/* Reading a world's state, in the scene's order and in SI units. */
#include <string.h>

#include "baize/seam.h"
#include "base/maths.h"
#include "sim/api/torn.h"

#include "kernels/display/lod_vertex.h"

/* Interpolates a full-detail vertex from the coarse positions or moves in world->vectors. */
static Vec3 detail_vector(const BaizeWorld *world, size_t vertex, bool is_position)
{
    const Detail *detail = &world->model.lod.details.items[vertex];
    Vec3 at[3];
    for (int k = 0; k < 3; ++k) {
        at[k] = splat3(world->vectors.items + 3 * (size_t)detail->corners[k]);
    }
    return (is_position ? detail_position : detail_blend)(detail->reals, at[0], at[1], at[2]);
}

/* Reads positions, or reads moves and converts them to velocities. */
static BaizeStatus read_floats(BaizeWorld *world, BufferId buffer, float *xyz,
                               uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_capacity(xyz, vertex_count, world->info.vertex_count, "vertices", error));
    const Lod *lod = &world->model.lod;
    TRY(lod->details.count > 0 ? world_read_vectors(world, buffer, 0, error) : BAIZE_OK);
    void *planes = NULL;
    TRY(world->backend->ops->map(world->backend, buffer, ACCESS_READ, &planes, error));
    size_t v = 0;
    for (size_t scene = 0; scene < world_scene_count(world); ++scene) {
        uint32_t end = world_scene(world, scene)->vertex_end;
        double factor = buffer == BUFFER_move ? 1 / world_substep_seconds(world, scene) : 1;
        for (; v < vertex_count && lod_representative(lod, (uint32_t)v) < end; ++v) {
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
    TRY(check_capacity(xyz, vertex_count, world->info.vertex_count, "vertices", error));
    if (world->model.lod.details.count == 0) {
        TRY(world_read_planes(world, BUFFER_position, 0, false, xyz, error));
        return world_read_planes(world, BUFFER_low, 0, true, xyz, error);
    }
    TRY(world_read_positions(world, error));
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
    TRY(check_capacity(balls, ball_count, world->info.ball_count, "balls", error));
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(balls)));
    size_t b = 0;
    for (size_t scene = 0; scene < world_scene_count(world); ++scene) {
        const ScenePlan *plan = world_scene(world, scene);
        double step = world_substep_seconds(world, scene);
        for (; b < plan->ball_end; ++b) {
            Ball ball = world_ball(world, mapped.balls, b);
            for (int axis = 0; axis < 3; ++axis) {
                balls[b].position[axis] = ball.position[axis] + ball.low[axis];
                balls[b].velocity[axis] = ball.move[axis] / step;
                balls[b].spin[axis] =
                    ball.roll[axis] / (world->model.dynamic_balls.items[b].radius * step);
            }
            memcpy(balls[b].orientation, ball.orientation, sizeof ball.orientation);
            balls[b].motion = (BaizeBallMotion)ball.motion;
            balls[b].pocket = ball.pocket > 0 ? (int32_t)ball.pocket - 1 : BAIZE_POCKET_NONE;
        }
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

/* Accumulates the strains' sum in `mean`. With `links`, edge ends are indices into that array. */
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
    TRY(world_read_positions(world, error));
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
        torn_free(&torn);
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
    TRY(count > 0 ? world_read_positions(world, error) : BAIZE_OK);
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
