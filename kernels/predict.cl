/* Starts the substep of cloth that has no window to do that in. */
#include "predict.h"

KERNEL(predict)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_idle(buffers, work, buffers->cloth_ints[chunk.cloth].scene)) {
        return;
    }
    Prediction prediction = prediction_of(buffers, work, chunk.cloth);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        Vec3 move = load3(buffers->move + slot, work.stride);
        store3(
            buffers->next + slot, work.stride,
            predicted(buffers, work, &prediction, slot, move, load(buffers->inverse_mass + slot)));
        keep_move(buffers, work, &prediction, slot, move, LANES);
    }
}
