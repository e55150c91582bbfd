#include "scene/origins.h"

#include <string.h>
#include <xxhash.h>

#include "base/array.h"

const KeyTable *const SUBJECT_KEYS[SUBJECT_COUNT] = {&SCENE_KEYS,      &AIR_KEYS,      &CLOTH_KEYS,
                                                     &MATERIAL_KEYS,   &COLLIDER_KEYS, &BALL_KEYS,
                                                     &POOL_TABLE_KEYS, &SHOT_KEYS};

/* The values of 0.1.0. They reach no simulation, and must never change. */
static const FirstValue FIRST_NO_AIR[] = {{"density", {0}}, {0}};
static const FirstValue FIRST_NET[] = {{"density", {0.5}},
                                       {"thickness", {0.004}},
                                       {"stretch", {150, 150}},
                                       {"shear", {40}},
                                       {"damping", {0.001}},
                                       {"self_collision", {0}},
                                       {0}};

/* clang-format off */
#define FABRIC(density, warp, weft, shear, warp_bend, weft_bend, friction) \
    {{"density", {density}}, {"stretch", {warp, weft}}, {"shear", {shear}}, \
     {"bend", {warp_bend, weft_bend}}, {"friction", {friction}}}
/* clang-format on */

static const struct {
    const char *name;
    FirstValue firsts[6];
} FIRST_PRESETS[] = {
    {"cotton", FABRIC(0.150, 261, 261, 105, 2.3e-6, 2.3e-6, 0.4)},
    {"wool", FABRIC(0.235, 97, 97, 38, 2.8e-6, 2.8e-6, 0.45)},
    {"polyester", FABRIC(0.165, 120, 120, 43, 0.75e-6, 0.75e-6, 0.3)},
    {"denim", FABRIC(0.324, 205, 1014, 53, 16e-6, 24e-6, 0.5)},
    {"knit", FABRIC(0.187, 17, 34, 37, 5.8e-6, 3.6e-6, 0.45)},
    {"tablecloth", FABRIC(0.128, 2002, 2027, 19, 13e-6, 7.8e-6, 0.4)},
};

Origin origin_of_preset(const char *preset)
{
    for (size_t p = 0; preset != NULL && p < COUNT_OF(FIRST_PRESETS); ++p) {
        if (strcmp(preset, FIRST_PRESETS[p].name) == 0) {
            return (Origin){.firsts = FIRST_PRESETS[p].firsts};
        }
    }
    return (Origin){.preset = preset != NULL ? XXH3_64bits(preset, strlen(preset)) : 0};
}

Origin origin_of_net(void)
{
    return (Origin){.firsts = FIRST_NET};
}

Origin origin_of_no_air(void)
{
    return (Origin){.firsts = FIRST_NO_AIR};
}

static uint64_t tunables_that_differ(const KeyTable *table, const char *a, const char *b)
{
    uint64_t rows = 0;
    for (const Key *key = table->keys; key->name != NULL; ++key) {
        bool differs = key->tunable && memcmp(a + key->offset, b + key->offset, key->size) != 0;
        rows |= (uint64_t)differs << (key - table->keys);
    }
    return rows;
}

Origin origin_guess(Subject subject, const void *def)
{
    const KeyTable *table = SUBJECT_KEYS[subject];
    Origin best = {.given = tunables_that_differ(table, def, table->defaults)};
    bool is_fabric = subject == SUBJECT_MATERIAL && ((const MaterialKeys *)def)->def.fabric != NULL;
    for (uint32_t p = 0; is_fabric && baize_preset_name(p) != NULL; ++p) {
        MaterialKeys preset = *(const MaterialKeys *)table->defaults;
        (void)baize_preset_apply(baize_preset_name(p), &preset.def, &preset.fabric, NULL);
        uint64_t given = tunables_that_differ(table, def, (const char *)&preset);
        if (__builtin_popcountll(given) < __builtin_popcountll(best.given)) {
            best = origin_of_preset(baize_preset_name(p));
            best.given = given;
        }
    }
    return best;
}

static double first_value(const FirstValue *first, const Key *key, size_t index)
{
    for (; first != NULL && first->key != NULL; ++first) {
        if (strcmp(first->key, key->name) == 0) {
            return first->values[index];
        }
    }
    return key->first;
}

void origin_revert(Origin origin, Subject subject, void *def)
{
    const Key *keys = SUBJECT_KEYS[subject]->keys;
    for (const Key *key = keys; key->name != NULL; ++key) {
        bool reverts = key->tunable && (origin.given >> (key - keys) & 1) == 0;
        for (size_t i = 0; reverts && i < key_length(key); ++i) {
            key_set(key, def, i, first_value(origin.firsts, key, i));
        }
    }
}
