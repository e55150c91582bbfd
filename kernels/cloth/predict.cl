/* The prediction (predict.h) on its own, for cloth whose other kernels do not run it. */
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
