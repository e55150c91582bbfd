#include "scene/origins.h"

#include <string.h>
#include <xxhash.h>

#include "scene/scene.h"

#define TUNABLE(key, Type, member)                                                                 \
    {                                                                                              \
        key, offsetof(Type, member), sizeof(((Type *)NULL)->member)                                \
    }

/* A new key that a default or a preset sets needs a row here. Its first value is then zero. */
static const Tunable SETTINGS_KEYS[] = {
    TUNABLE("drag", BaizeSceneDef, drag),
    TUNABLE("rest_speed", BaizeSceneDef, rest_speed),
    TUNABLE("solver.substeps", BaizeSceneDef, substeps),
    TUNABLE("solver.max_substeps", BaizeSceneDef, max_substeps),
    TUNABLE("solver.sleep", BaizeSceneDef, sleep),
    {0},
};

static const Tunable AIR_KEYS[] = {
    TUNABLE("density", BaizeAirDef, density),
    TUNABLE("gusts", BaizeAirDef, gusts),
    TUNABLE("gust_period", BaizeAirDef, gust_period),
    TUNABLE("drag", BaizeAirDef, drag),
    TUNABLE("lift", BaizeAirDef, lift),
    TUNABLE("skin", BaizeAirDef, skin),
    {0},
};

static const Tunable CLOTH_KEYS[] = {
    TUNABLE("material.density", SceneCloth, material.density),
    TUNABLE("material.thickness", SceneCloth, material.thickness),
    TUNABLE("material.friction", SceneCloth, material.friction),
    TUNABLE("material.restitution", SceneCloth, material.restitution),
    TUNABLE("material.springs.structural", SceneCloth, springs.structural),
    TUNABLE("material.springs.shear", SceneCloth, springs.shear),
    TUNABLE("material.springs.bend", SceneCloth, springs.bend),
    TUNABLE("material.springs.damping", SceneCloth, springs.damping),
    TUNABLE("material.stretch", SceneCloth, fabric.stretch),
    TUNABLE("material.shear", SceneCloth, fabric.shear),
    TUNABLE("material.bend", SceneCloth, fabric.bend),
    TUNABLE("material.poisson", SceneCloth, fabric.poisson),
    TUNABLE("material.damping", SceneCloth, fabric.damping),
    TUNABLE("material.max_stretch", SceneCloth, fabric.max_stretch),
    TUNABLE("tethers", SceneCloth, def.tethers),
    TUNABLE("self_collision", SceneCloth, def.self_collision),
    TUNABLE("material.stiffen_from", SceneCloth, fabric.stiffen_from),
    TUNABLE("material.hysteresis", SceneCloth, fabric.hysteresis),
    {0},
};

static const Tunable COLLIDER_KEYS[] = {
    TUNABLE("friction", BaizeColliderDef, friction),
    TUNABLE("restitution", BaizeColliderDef, restitution),
    TUNABLE("rolling_friction", BaizeColliderDef, rolling_friction),
    TUNABLE("spin_decay", BaizeColliderDef, spin_decay),
    {0},
};

static const Tunable BALL_KEYS[] = {
    TUNABLE("mass", BaizeBallDef, mass),
    TUNABLE("friction", BaizeBallDef, friction),
    TUNABLE("restitution", BaizeBallDef, restitution),
    {0},
};

static const Tunable TABLE_KEYS[] = {
    TUNABLE("sliding_friction", BaizeTableDef, sliding_friction),
    TUNABLE("rolling_friction", BaizeTableDef, rolling_friction),
    TUNABLE("spin_decay", BaizeTableDef, spin_decay),
    TUNABLE("restitution", BaizeTableDef, restitution),
    TUNABLE("cushion_friction", BaizeTableDef, cushion_friction),
    TUNABLE("cushion_restitution", BaizeTableDef, cushion_restitution),
    TUNABLE("ball_friction", BaizeTableDef, ball_friction),
    {0},
};

static const Tunable SHOT_KEYS[] = {
    TUNABLE("cue_mass", BaizeShotDef, cue_mass),
    TUNABLE("end_mass", BaizeShotDef, end_mass),
    TUNABLE("tip_friction", BaizeShotDef, tip_friction),
    TUNABLE("tip_restitution", BaizeShotDef, tip_restitution),
    {0},
};

const Tunable *const TUNABLES[SUBJECT_COUNT] = {
    SETTINGS_KEYS, AIR_KEYS, CLOTH_KEYS, COLLIDER_KEYS, BALL_KEYS, TABLE_KEYS, SHOT_KEYS};

/* The values of 0.1.0. They reach no simulation, and must never change. */
static const BaizeSceneDef FIRST_SETTINGS = {.max_substeps = 2000, .rest_speed = 0.001};
static const BaizeAirDef FIRST_AIR = {
    .density = 1.225, .gust_period = 2, .drag = 1.17, .lift = 1.17, .skin = 0.02};
static const BaizeAirDef FIRST_NO_AIR = {
    .gust_period = 2, .drag = 1.17, .lift = 1.17, .skin = 0.02};
static const BaizeColliderDef FIRST_COLLIDER = {.friction = 0.5};
static const BaizeBallDef FIRST_BALL = {.mass = 0.17, .friction = 0.2, .restitution = 0.95};
static const BaizeTableDef FIRST_TABLE = {.sliding_friction = 0.2,
                                          .rolling_friction = 0.01,
                                          .spin_decay = 10.9,
                                          .restitution = 0.5,
                                          .cushion_friction = 0.2,
                                          .cushion_restitution = 0.85,
                                          .ball_friction = -1};
static const BaizeShotDef FIRST_SHOT = {
    .cue_mass = 0.567, .end_mass = 0.00567, .tip_friction = 0.6, .tip_restitution = 0.73};
static const SceneCloth FIRST_NET = {
    .material = {.density = 0.5, .thickness = 0.004, .friction = 0.5},
    .fabric = {.stretch = {150, 150}, .shear = 40, .bend = {1e-5, 1e-5}, .damping = 0.001}};

#define CLOTH(mass, warp, weft, skew, warp_bend, weft_bend, sqrt_friction)                         \
    {                                                                                              \
        .def = {.self_collision = true},                                                           \
        .material = {.density = (mass), .thickness = 0.002, .friction = (sqrt_friction)},          \
        .springs = {.structural = 200, .shear = 20, .bend = 0.5},                                  \
        .fabric = {.stretch = {warp, weft}, .shear = (skew), .bend = {warp_bend, weft_bend}},      \
    }

static const SceneCloth FIRST_CLOTH = CLOTH(0.2, 200, 200, 20, 1e-5, 1e-5, 0.5);
static const struct {
    const char *name;
    SceneCloth cloth;
} FIRST_PRESETS[] = {
    {"cotton", CLOTH(0.150, 261, 261, 105, 2.3e-6, 2.3e-6, 0.4)},
    {"wool", CLOTH(0.235, 97, 97, 38, 2.8e-6, 2.8e-6, 0.45)},
    {"polyester", CLOTH(0.165, 120, 120, 43, 0.75e-6, 0.75e-6, 0.3)},
    {"denim", CLOTH(0.324, 205, 1014, 53, 16e-6, 24e-6, 0.5)},
    {"knit", CLOTH(0.187, 17, 34, 37, 5.8e-6, 3.6e-6, 0.45)},
    {"tablecloth", CLOTH(0.128, 2002, 2027, 19, 13e-6, 7.8e-6, 0.4)},
};

Origin origin_of_defaults(Subject subject)
{
    static const void *const firsts[SUBJECT_COUNT] = {&FIRST_SETTINGS, &FIRST_AIR,  &FIRST_CLOTH,
                                                      &FIRST_COLLIDER, &FIRST_BALL, &FIRST_TABLE,
                                                      &FIRST_SHOT};
    return (Origin){.first = firsts[subject]};
}

Origin origin_of_preset(const char *preset)
{
    for (size_t p = 0; preset != NULL && p < COUNT_OF(FIRST_PRESETS); ++p) {
        if (strcmp(preset, FIRST_PRESETS[p].name) == 0) {
            return (Origin){.first = &FIRST_PRESETS[p].cloth};
        }
    }
    return (Origin){&FIRST_CLOTH, 0, preset != NULL ? XXH3_64bits(preset, strlen(preset)) : 0};
}

Origin origin_of_net(void)
{
    return (Origin){.first = &FIRST_NET};
}

Origin origin_of_no_air(void)
{
    return (Origin){.first = &FIRST_NO_AIR};
}

static uint64_t keys_that_differ(Subject subject, const void *a, const void *b)
{
    uint64_t keys = 0;
    for (size_t k = 0; TUNABLES[subject][k].key != NULL; ++k) {
        Tunable key = TUNABLES[subject][k];
        bool differs =
            memcmp((const char *)a + key.offset, (const char *)b + key.offset, key.size) != 0;
        keys |= (uint64_t)differs << k;
    }
    return keys;
}

/* Of the default material and the presets, it is taken for the one that it is most like. */
static Origin guess_cloth(const SceneCloth *cloth)
{
    Origin best = {.given = UINT64_MAX};
    const char *preset = NULL;
    uint32_t next = 0;
    do {
        SceneCloth plain = {.def = BAIZE_CLOTH_DEF_INIT,
                            .material = BAIZE_MATERIAL_DEF_INIT,
                            .springs = BAIZE_SPRING_NETWORK_DEF_INIT,
                            .fabric = BAIZE_FABRIC_DEF_INIT};
        if (preset != NULL) {
            (void)baize_preset_apply(preset, &plain.material, &plain.fabric, NULL);
        }
        uint64_t given = keys_that_differ(SUBJECT_CLOTH, cloth, &plain);
        if (__builtin_popcountll(given) < __builtin_popcountll(best.given)) {
            best = origin_of_preset(preset);
            best.given = given;
        }
        preset = baize_preset_name(next++);
    } while (preset != NULL && cloth->material.fabric != NULL);
    return best;
}

/* The C API does not say what its caller chose, so a value at today's default counts as open. */
static Origin guess(Subject subject, const void *thing)
{
    if (subject == SUBJECT_CLOTH) {
        return guess_cloth(thing);
    }
    static const BaizeSceneDef settings = BAIZE_SCENE_DEF_INIT;
    static const BaizeAirDef air = BAIZE_AIR_DEF_INIT;
    static const BaizeColliderDef collider = BAIZE_COLLIDER_DEF_INIT;
    static const BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    static const BaizeTableDef table = BAIZE_TABLE_DEF_INIT;
    static const BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    const void *defaults[SUBJECT_COUNT] = {&settings, &air, NULL, &collider, &ball, &table, &shot};
    Origin origin = origin_of_defaults(subject);
    origin.given = keys_that_differ(subject, thing, defaults[subject]);
    return origin;
}

uint64_t origin_revert(const BaizeScene *scene, Subject subject, size_t index, void *copy)
{
    Origin origin = index < scene->origins[subject].count ? scene->origins[subject].items[index]
                                                          : guess(subject, copy);
    for (size_t k = 0; TUNABLES[subject][k].key != NULL; ++k) {
        Tunable key = TUNABLES[subject][k];
        if ((origin.given >> k & 1) == 0) {
            memcpy((char *)copy + key.offset, (const char *)origin.first + key.offset, key.size);
        }
    }
    SceneCloth *cloth = subject == SUBJECT_CLOTH ? copy : NULL;
    if (cloth != NULL && cloth->material.springs != NULL) {
        cloth->fabric = (BaizeFabricDef){0};
    } else if (cloth != NULL) {
        cloth->springs = (BaizeSpringNetworkDef){0};
    }
    return origin.preset;
}
