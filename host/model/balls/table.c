#include "model/balls/table.h"

#include <string.h>

#include "baize/pool.h"

/* m/s. A hop slower than this is half a millimetre high. */
#define HOP_SPEED 0.1
#define LINER_SPEED 0.5

static Table table_of(const BaizeTableDef *def, const BaizeTableLayout *layout, double step)
{
    bool is_auto = def->ball_friction == BAIZE_FRICTION_AUTO;
    Table table = {.half_size = {def->length / 2, def->width / 2},
                   .clear_size = {def->length / 2, def->width / 2},
                   .nose_height = def->nose_height,
                   .sliding_friction = def->sliding_friction,
                   .rolling_friction = def->rolling_friction,
                   .spin_friction = spin_friction_of(def->spin_decay),
                   .restitution = def->restitution,
                   .cushion_friction = def->cushion_friction,
                   .cushion_restitution = def->cushion_restitution,
                   /* Alciatore's fit to Marlow's measurements, TP A.14 */
                   .ball_friction = {is_auto ? 0.009951 : def->ball_friction, is_auto ? 0.108 : 0,
                                     1.088 / step},
                   .hop = HOP_SPEED * step,
                   .liner_speed = LINER_SPEED * step,
                   .is_open = def->pockets != BAIZE_POCKETS_CLOSED};
    memcpy(table.cushions, layout->cushions, sizeof table.cushions);
    memcpy(table.pockets, layout->pockets, sizeof table.pockets);
    memcpy(table.pocket_radii, layout->pocket_radii, sizeof table.pocket_radii);
    /* A corner pocket may cut into the bed along the diagonal. */
    double reach = layout->pocket_radii[2] * M_SQRT1_2;
    for (int axis = 0; axis < 2; ++axis) {
        table.clear_size[axis] =
            fmin(table.clear_size[axis], fabs(layout->pockets[2][axis]) - reach);
    }
    return table;
}

/* A box collider in the table's quadrant of positive x and z, which kernels mirror. */
static RestCollider part_of(const BaizeTableDef *def, const double low[3], const double high[3])
{
    RestCollider part = {.collider = {.shape = SHAPE_TABLE,
                                      .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                      .sqrt_friction = sqrt(def->sliding_friction),
                                      .rolling_friction = def->rolling_friction,
                                      .spin_friction = spin_friction_of(def->spin_decay),
                                      .restitution = def->restitution}};
    for (int axis = 0; axis < 3; ++axis) {
        part.collider.half_size[axis] = (high[axis] - low[axis]) / 2;
        part.collider.mirrored_center[axis] = (high[axis] + low[axis]) / 2;
    }
    return part;
}

static void cloth_parts_of(const BaizeTableDef *def, const BaizeTableLayout *layout,
                           RestCollider parts[TABLE_PARTS])
{
    double x = def->length / 2;
    double z = def->width / 2;
    double rail = layout->rail_width;
    double bottom = -layout->bed_thickness;
    const double(*side)[2] = layout->cushions[3];
    const double corners[TABLE_PARTS][2][3] = {
        {{-x - rail, bottom, -z - rail}, {x + rail, 0, z + rail}},
        {{side[2][0], bottom, z}, {side[1][0], layout->rail_height, z + rail}},
        {{x, bottom, layout->cushions[2][1][1]},
         {x + rail, layout->rail_height, layout->cushions[2][2][1]}}};
    for (int k = 0; k < TABLE_PARTS; ++k) {
        parts[k] = part_of(def, corners[k][0], corners[k][1]);
    }
    for (int hole = 0; hole < 2; ++hole) {
        Real *xzr = parts[0].collider.holes[hole];
        xzr[0] = layout->pockets[3 + hole][0];
        xzr[1] = layout->pockets[3 + hole][1];
        xzr[2] = layout->pocket_radii[3 + hole];
    }
}

bool scene_is_plain_table(const BaizeScene *scene)
{
    const double *gravity = baize_scene_def(scene)->gravity;
    bool is_plain = baize_scene_table(scene) != NULL && gravity[0] == 0 && gravity[2] == 0 &&
                    baize_scene_collider_count(scene) + baize_scene_spring_count(scene) == 0 &&
                    baize_scene_ball_count(scene) <= FEW_BALLS;
    for (uint32_t b = 0; is_plain && b < baize_scene_ball_count(scene); ++b) {
        is_plain = baize_scene_ball(scene, b)->path == NULL;
    }
    return is_plain;
}

BaizeStatus table_add(Model *model, const BaizeScene *scene, double step, BaizeError *error)
{
    SceneInts *ints = &ARRAY_LAST(model->scene_ints);
    const BaizeTableDef *def = baize_scene_table(scene);
    ints->table = def != NULL ? (int)model->tables.count : -1;
    ints->is_plain_table = scene_is_plain_table(scene);
    ints->skips_still_balls = ints->is_plain_table && baize_scene_cloth_count(scene) == 0;
    if (def == NULL) {
        return BAIZE_OK;
    }
    TRY(ARRAY_PUSH(model->tables, table_of(def, baize_scene_table_layout(scene), step), error));
    if (baize_scene_cloth_count(scene) == 0) {
        return BAIZE_OK;
    }
    ints->first_table_part = (int)(model->scene_colliders + model->table_parts.count);
    ints->table_part_count = TABLE_PARTS;
    TRY(ARRAY_GROW(model->table_parts, TABLE_PARTS, error));
    cloth_parts_of(def, baize_scene_table_layout(scene),
                   &ARRAY_LAST(model->table_parts) - (TABLE_PARTS - 1));
    return BAIZE_OK;
}
