/* The .npy or the PC2 reader, as INPUT's extension says, with the cache of one triangle. */
#include <math.h>

#include "input.h"
#include "io/read/cache_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file(INPUT, "wb", data, size);
    CacheFrames frames = {.vertex_count = 3, .spacing = 1};
    BaizeError error = {0};
    if (is_accepted(cache_read_file(INPUT, &frames, &error), &error)) {
        expect(frames.positions.count == 9 * (size_t)frames.count);
        expect(frames.positions.count * sizeof(float) < size);
        expect(isfinite(frames.spacing) && frames.spacing > 0);
    }
    free(frames.positions.items);
    return 0;
}
