#include "scene/balls/table.h"

#include <string.h>

#include "scene/balls/table_layout.h"
#include "scene/scene.h"

/* m: the shortest cushion nose that the pocket mouths may leave. */
#define SHORTEST_NOSE 0.001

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

const char *table_preset_name(uint32_t index)
{
    return index < COUNT_OF(PRESETS) ? PRESETS[index].name : NULL;
}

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
    TRY(keys_check(&POOL_TABLE_KEYS, &table, 0, "", error));
    TRY(check_cushions(&table, error));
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
