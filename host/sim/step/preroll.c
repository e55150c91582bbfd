#include "sim/step/preroll.h"

#include "sim/state/rescale.h"
#include "sim/systems/upload.h"

static BaizeStatus write_balls(BaizeWorld *world, bool are_still, BaizeError *error)
{
    static const Mapping mappings[] = {{BUFFER_balls, ACCESS_CHANGE},
                                       {BUFFER_ball_travel, ACCESS_CHANGE}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    for (size_t b = 0; b < world->model.first_balls.count; ++b) {
        Ball ball = world->model.first_balls.items[b];
        if (are_still) {
            vector_put(ball.move, zero3());
            vector_put(ball.roll, zero3());
        }
        world_set_record(world, BUFFER_balls, data[0], b, &ball);
    }
    for (size_t s = 0; s < world->model.scene_plans.count; ++s) {
        ((unsigned *)data[1])[s] = are_still ? 0 : ANY_TRAVEL;
    }
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}

BaizeStatus preroll_begin(BaizeWorld *world, BaizeError *error)
{
    world->info.preroll_frames = world->model.preroll;
    if (world->info.preroll_frames == 0) {
        return BAIZE_OK;
    }
    TRY(write_balls(world, true, error));
    return upload_host_state(world, error);
}

BaizeStatus preroll_end(BaizeWorld *world, BaizeError *error)
{
    world->info.preroll_frames = 0;
    TRY(write_balls(world, false, error));
    TRY(rescale_new_balls(world, 0, error));
    TRY(backend_write(world->backend, BUFFER_ball_sums, NULL, 0, error));
    return upload_host_state(world, error);
}
