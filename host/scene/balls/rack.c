/* Adding a rack of balls to a scene. */
#include "base/random.h"
#include "scene/scene.h"

#define ROWS 5

/* Each row's numbers from -z to +z, and then zeros. */
typedef struct Pattern {
    uint32_t count;
    uint8_t rows[ROWS][ROWS + 1];
} Pattern;

/* The WPA's rules put the 8 or the 9 in the middle, and in eight-ball a solid and a stripe in the
 * back corners. They leave the rest free. */
static const Pattern PATTERNS[] = {
    [BAIZE_GAME_EIGHT_BALL] = {15, {{1}, {10, 2}, {3, 8, 11}, {12, 4, 13, 5}, {6, 14, 7, 9, 15}}},
    [BAIZE_GAME_NINE_BALL] = {9, {{1}, {2, 3}, {4, 9, 5}, {6, 7}, {8}}},
};

/* Fills positions[number] with x and z. The lattice is wider by `noise`, and each ball stays within
 * half of that from its point, so no gap is less than `gap`. */
static void place_balls(const BaizeScene *scene, const BaizeRackDef *rack, double radius,
                        double positions[][2])
{
    double spacing = 2 * radius + rack->gap + rack->noise;
    for (int row = 0; row < ROWS; ++row) {
        const uint8_t *numbers = PATTERNS[rack->game].rows[row];
        int count = 0;
        while (numbers[count] != 0) {
            ++count;
        }
        for (int i = 0; i < count; ++i) {
            double *position = positions[numbers[i]];
            position[0] = scene->table.length / 4 + row * spacing * sqrt(0.75);
            position[1] = (i - (count - 1) / 2.0) * spacing;
            for (uint32_t axis = 0; axis < 2; ++axis) {
                double draw = random_uniform(scene->def.seed, "rack", numbers[i], axis);
                position[axis] += (draw - 0.5) * rack->noise * M_SQRT1_2;
            }
        }
    }
}

static BaizeStatus check_fit(const BaizeTableDef *table, const double position[2], double radius,
                             BaizeError *error)
{
    if (fabs(position[0]) + radius <= table->length / 2 &&
        fabs(position[1]) + radius <= table->width / 2) {
        return BAIZE_OK;
    }
    return FAIL(error, BAIZE_INVALID_ARGUMENT,
                "the rack reaches past the cushions; use a smaller radius, gap or noise, or a "
                "larger table");
}

static BaizeStatus add_balls(BaizeScene *scene, const BaizeRackDef *rack,
                             const BaizeBallDef *prototype, BaizeError *error)
{
    double positions[SCENE_MAX_BALL_NUMBER + 1][2] = {{-scene->table.length / 4, 0}};
    uint32_t count = PATTERNS[rack->game].count;
    place_balls(scene, rack, prototype->radius, positions);
    for (uint32_t number = 1; number <= count; ++number) {
        TRY(check_fit(&scene->table, positions[number], prototype->radius, error));
    }
    BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    ball.radius = prototype->radius;
    ball.mass = prototype->mass;
    ball.friction = prototype->friction;
    ball.restitution = prototype->restitution;
    for (ball.number = scene->balls.count == 0 ? 0 : 1; ball.number <= count; ++ball.number) {
        ball.name = ball.number == 0 ? "cue" : NULL;
        ball.position[0] = positions[ball.number][0];
        ball.position[1] = ball.radius;
        ball.position[2] = positions[ball.number][1];
        TRY(baize_scene_add_ball(scene, &ball, error));
    }
    return BAIZE_OK;
}

BaizeStatus baize_scene_add_rack(BaizeScene *scene, const BaizeRackDef *def, BaizeError *error)
{
    RackKeys rack = *(const RackKeys *)RACK_KEYS.defaults;
    TRY(scene_adopt(scene, &rack.def, def, "BaizeRackDef", error));
    if (!scene->has_table) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "a rack needs a table, and the scene has none");
    }
    TRY(def_adopt(&rack.ball, rack.def.ball, "BaizeBallDef", error));
    TRY(keys_check(&RACK_KEYS, &rack, 0, "", error));

    size_t before = scene->balls.count;
    BaizeStatus status = add_balls(scene, &rack.def, &rack.ball, error);
    if (status != BAIZE_OK) {
        scene->balls.count = before;
    }
    return status;
}
