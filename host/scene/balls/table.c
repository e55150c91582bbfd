/* Giving a scene its table. */
#include <string.h>

#include "scene/balls/table_layout.h"
#include "scene/limits.h"
#include "scene/scene.h"

/* m: the least that the mouths leave of a cushion's nose. */
#define SHORTEST_NOSE 0.001

#define RANGE_BED ((Range){0.01, 1000, " m"})
#define RANGE_MOUTH ((Range){0.001, 1000, " m"})
#define RANGE_SHELF ((Range){0, 1, " m"})

/* The playing surfaces, which are twice as long as wide. */
static const struct {
    const char *name;
    double length;
    double width;
} PRESETS[] = {
    {"7ft", 1.9812, 0.9906},
    {"8ft", 2.3368, 1.1684},
    {"9ft", 2.54, 1.27},
};

BaizeStatus baize_table_preset_apply(const char *name, BaizeTableDef *table, BaizeError *error)
{
    if (name == NULL || table == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_table_preset_apply: an argument is NULL");
    }
    for (size_t i = 0; i < COUNT_OF(PRESETS); ++i) {
        if (strcmp(name, PRESETS[i].name) == 0) {
            table->length = PRESETS[i].length;
            table->width = PRESETS[i].width;
            return BAIZE_OK;
        }
    }
    return FAIL(error, BAIZE_INVALID_ARGUMENT,
                "there is no preset '%.60s'; there are 7ft, 8ft, 9ft", name);
}

static BaizeStatus check_cushions(const BaizeTableDef *table, BaizeError *error)
{
    double corner = table->corner_mouth * M_SQRT1_2;
    if (table->width - 2 * corner < SHORTEST_NOSE) {
        return FAIL_KEY(error, "corner_mouth",
                        "corner_mouth is %.12g m, which leaves no cushion across a width of %.12g "
                        "m; use smaller pockets or a larger table",
                        table->corner_mouth, table->width);
    }
    if ((table->length - table->side_mouth) / 2 - corner < SHORTEST_NOSE) {
        return FAIL_KEY(error, "side_mouth",
                        "side_mouth is %.12g m, which with a corner_mouth of %.12g m leaves no "
                        "cushion along a length of %.12g m; use smaller pockets or a larger table",
                        table->side_mouth, table->corner_mouth, table->length);
    }
    return BAIZE_OK;
}

static BaizeStatus check_shape(const BaizeTableDef *table, BaizeError *error)
{
    TRY(scene_check_number(table->length, RANGE_BED, "length", error));
    TRY(scene_check_number(table->width, RANGE_BED, "width", error));
    TRY(scene_check_number(table->nose_height, (Range){0.001, 1, " m"}, "nose_height", error));
    TRY(scene_check_number(table->corner_mouth, RANGE_MOUTH, "corner_mouth", error));
    TRY(scene_check_number(table->side_mouth, RANGE_MOUTH, "side_mouth", error));
    /* At the least of these, a pocket's facings are parallel. */
    TRY(scene_check_number(table->corner_jaw, (Range){135, 180, " degrees"}, "corner_jaw", error));
    TRY(scene_check_number(table->side_jaw, (Range){90, 180, " degrees"}, "side_jaw", error));
    TRY(scene_check_number(table->corner_shelf, RANGE_SHELF, "corner_shelf", error));
    TRY(scene_check_number(table->side_shelf, RANGE_SHELF, "side_shelf", error));
    return check_cushions(table, error);
}

static BaizeStatus check_surfaces(const BaizeTableDef *table, BaizeError *error)
{
    TRY(scene_check_number(table->sliding_friction, RANGE_FRICTION, "sliding_friction", error));
    TRY(scene_check_number(table->rolling_friction, RANGE_FRICTION, "rolling_friction", error));
    TRY(scene_check_number(table->spin_decay, RANGE_SPIN_DECAY, "spin_decay", error));
    TRY(scene_check_number(table->restitution, RANGE_RESTITUTION, "restitution", error));
    TRY(scene_check_number(table->cushion_friction, RANGE_FRICTION, "cushion_friction", error));
    TRY(scene_check_number(table->cushion_restitution, RANGE_RESTITUTION, "cushion_restitution",
                           error));
    if (table->ball_friction != BAIZE_FRICTION_AUTO) {
        Range range = RANGE_FRICTION;
        range.unit = ", or auto";
        TRY(scene_check_number(table->ball_friction, range, "ball_friction", error));
    }
    return scene_check_color(table->color, error);
}

BaizeStatus baize_scene_set_table(BaizeScene *scene, const BaizeTableDef *def, BaizeError *error)
{
    BaizeTableDef table = BAIZE_TABLE_DEF_INIT;
    TRY(scene_adopt(scene, &table, def, "BaizeTableDef", error));
    if (scene->has_table) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the scene has a table already");
    }
    if (scene->balls.count > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "the scene has balls already; set its table before adding them");
    }
    if ((unsigned)table.pockets > BAIZE_POCKETS_NETS) {
        return FAIL_KEY(error, "pockets", "pockets is %d, which is no BaizePockets",
                        (int)table.pockets);
    }
    TRY(check_shape(&table, error));
    TRY(check_surfaces(&table, error));
    scene->has_table = true;
    scene->table = table;
    scene->layout = table_layout_of(&table);
    return BAIZE_OK;
}

const BaizeTableDef *baize_scene_table(const BaizeScene *scene)
{
    return scene->has_table ? &scene->table : NULL;
}

const BaizeTableLayout *baize_scene_table_layout(const BaizeScene *scene)
{
    return scene->has_table ? &scene->layout : NULL;
}
