#include "sim/step/preroll.h"

#include "sim/state/rescale.h"
#include "sim/systems/upload.h"

static BaizeStatus write_balls(BaizeWorld *world, bool are_still, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(balls), WRITING(ball_travel)));
    for (size_t b = 0; b < world->model.initial_balls.count; ++b) {
        Ball ball = world->model.initial_balls.items[b];
        if (are_still) {
            vector_put(ball.move, zero3());
            vector_put(ball.roll, zero3());
        }
        mapped_set_record(&mapped, BUFFER_balls, b, &ball);
    }
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        mapped.ball_travel[s] = are_still ? 0 : ANY_TRAVEL;
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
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
