#include "model/cloth/fabric/air.h"

#include <xxhash.h>

#include "base/maths.h"

#define GUST_WAVES 6
/* The mean square of the kernels' wave. */
#define WAVE_POWER (8.0 / 15)

/* The next pseudo-random number in [0, 1). */
static double draw(uint64_t *state)
{
    *state = XXH3_64bits_withSeed("gust", 4, *state);
    return (double)(*state >> 11) * 0x1p-53;
}

static Vec3 draw_direction(uint64_t *state)
{
    Vec3 v = zero3();
    while (square(v) > 1 || square(v) < 0.01) {
        v.x = 2 * draw(state) - 1;
        v.y = 2 * draw(state) - 1;
        v.z = 2 * draw(state) - 1;
    }
    return unit(v);
}

BaizeStatus air_add(Model *model, const BaizeScene *scene, double step, BaizeError *error)
{
    const BaizeAirDef *air = baize_scene_air(scene);
    SceneInts *ints = &ARRAY_LAST(model->scene_ints);
    Vec3 wind = splat3(air->wind);
    ints->first_gust = (int)model->gusts.count;
    ints->gust_count = air->gusts > 0 && air->density > 0 ? GUST_WAVES : 0;
    uint64_t state = baize_scene_def(scene)->seed;
    double frequency = 0.4 / air->gust_period;
    for (int g = 0; g < ints->gust_count; ++g) {
        /* Frequencies have no simple ratios, so the sum never repeats. */
        frequency *= 1.2 + 0.3 * draw(&state);
        Vec3 heading = add_scaled(unit(wind), draw_direction(&state), 0.7);
        Gust gust;
        store3(gust.turns_per_metre, 1,
               scale(heading, -frequency / fmax(length_of(wind), air->gusts)));
        store3(gust.amplitude, 1,
               scale(draw_direction(&state), air->gusts * step / sqrt(GUST_WAVES * WAVE_POWER)));
        GustClock clock = {(unsigned)(draw(&state) * 0x1p32),
                           (unsigned)(fmin(frequency * step, 0.5) * 0x1p32)};
        TRY(ARRAY_PUSH(model->gusts, gust, error));
        TRY(ARRAY_PUSH(model->gust_clocks, clock, error));
    }
    return BAIZE_OK;
}

/* Drag may remove at most a tenth of the fastest expected relative velocity in a substep. */
double air_rate(const Sheet *sheet, const BaizeScene *scene)
{
    const BaizeAirDef *air = baize_scene_air(scene);
    double drag_rate = fmax(fmax(air->drag, air->lift), air->skin) * air->density /
                       (2 * sheet->def->material->density);
    double flow = point_distance(air->wind, sheet->def->velocity) + 3 * air->gusts;
    return 10 *
           (drag_rate * flow + sqrt(drag_rate * vector_length(baize_scene_def(scene)->gravity)));
}
