#include "scene/balls/table_layout.h"

#include "base/maths.h"

#define RAIL_WIDTH 0.16
#define BED_THICKNESS 0.03
/* The rail stands this much above the nose. */
#define RAIL_RISE 0.004
/* A hole's radius, as a fraction of its mouth. */
#define CORNER_HOLE 0.54
#define SIDE_HOLE 0.5

const char *baize_pocket_name(int32_t pocket)
{
    static const char *const names[] = {"head_left",  "side_left",  "foot_left", "foot_right",
                                        "side_right", "head_right", "off"};
    return pocket >= 0 && pocket <= BAIZE_POCKET_OFF ? names[pocket] : NULL;
}

static bool is_side(int pocket)
{
    return pocket % 3 == 1;
}

/* Sets a point of the jaw at `pocket`, and the end of its facing. `along` is the cushion's
 * direction into that pocket, and `out` points away from the bed. */
static void place_jaw(const BaizeTableDef *table, int pocket, const double corner[2],
                      const double along[2], const double out[2], double point[2], double end[2])
{
    bool side = is_side(pocket);
    double setback = side ? table->side_mouth / 2 : table->corner_mouth * M_SQRT1_2;
    /* As far as the middle of the hole, so that no ball gets round it. */
    double length = side ? table->side_shelf + SIDE_HOLE * table->side_mouth
                         : table->corner_shelf + CORNER_HOLE * table->corner_mouth;
    double sine = 0;
    double cosine = 0;
    sin_cos_degrees(180 - (side ? table->side_jaw : table->corner_jaw), &sine, &cosine);
    for (int axis = 0; axis < 2; ++axis) {
        point[axis] = corner[axis] - setback * along[axis];
        end[axis] = point[axis] + length * (cosine * along[axis] + sine * out[axis]);
    }
}

BaizeTableLayout table_layout_of(const BaizeTableDef *table)
{
    static const double signs[BAIZE_POCKET_COUNT][2] = {{-1, -1}, {0, -1}, {1, -1},
                                                        {1, 1},   {0, 1},  {-1, 1}};
    static const double directions[BAIZE_POCKET_COUNT][2] = {{1, 0},  {1, 0},  {0, 1},
                                                             {-1, 0}, {-1, 0}, {0, -1}};
    BaizeTableLayout layout = {.rail_width = RAIL_WIDTH,
                               .rail_height = table->nose_height + RAIL_RISE,
                               .bed_thickness = BED_THICKNESS};
    double corners[BAIZE_POCKET_COUNT][2];
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        layout.pocket_radii[k] =
            is_side(k) ? SIDE_HOLE * table->side_mouth : CORNER_HOLE * table->corner_mouth;
        /* A corner's mouth is half its own width in front of where the noses would meet. */
        double beyond =
            is_side(k) ? table->side_shelf + layout.pocket_radii[k]
                       : (table->corner_shelf + layout.pocket_radii[k] - table->corner_mouth / 2) *
                             M_SQRT1_2;
        for (int axis = 0; axis < 2; ++axis) {
            corners[k][axis] = signs[k][axis] * (axis == 0 ? table->length : table->width) / 2;
            layout.pockets[k][axis] = corners[k][axis] + signs[k][axis] * beyond;
        }
    }
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        int next = (k + 1) % BAIZE_POCKET_COUNT;
        const double back[2] = {-directions[k][0], -directions[k][1]};
        const double out[2] = {directions[k][1], -directions[k][0]};
        place_jaw(table, k, corners[k], back, out, layout.cushions[k][1], layout.cushions[k][0]);
        place_jaw(table, next, corners[next], directions[k], out, layout.cushions[k][2],
                  layout.cushions[k][3]);
    }
    return layout;
}
