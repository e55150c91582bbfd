/* Starts the substep of cloth that has no window or triangles to do that in. */
#include "kernels/cloth/predict.h"

KERNEL(predict)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_idle(buffers, work, buffers->cloth_ints[chunk.cloth].scene)) {
        return;
    }
    Prediction prediction = prediction_of(buffers, work, chunk.cloth);
    FOR_LANES (i, chunk.count) {
        predict_slot(buffers, work, &prediction, chunk.first + i);
    }
}
