/* Checking what a cloth is made of, and the air round it. */
#include "scene/limits.h"
#include "scene/scene.h"

#define RANGE_MODULUS ((Range){0, 1e15, " N/m"})

static BaizeStatus check_stiffness(double value, const char *key, BaizeError *error)
{
    if (value == 0 || value == BAIZE_RIGID) {
        return BAIZE_OK;
    }
    return scene_check_number(value, (Range){1e-12, 1e15, " N/m, or 0, or rigid"}, key, error);
}

static BaizeStatus adopt_springs(SceneCloth *cloth, BaizeError *error)
{
    BaizeSpringNetworkDef *springs = &cloth->springs;
    *springs = (BaizeSpringNetworkDef)BAIZE_SPRING_NETWORK_DEF_INIT;
    TRY(def_adopt(springs, cloth->material.springs, "BaizeSpringNetworkDef", error));
    cloth->material.springs = springs;
    TRY(check_stiffness(springs->structural, "material.springs.structural", error));
    TRY(check_stiffness(springs->shear, "material.springs.shear", error));
    TRY(check_stiffness(springs->bend, "material.springs.bend", error));
    return scene_check_number(springs->damping, (Range){0, 1e9, " N s/m"},
                              "material.springs.damping", error);
}

static BaizeStatus check_strain(double value, const char *key, BaizeError *error)
{
    return value == 0 ? BAIZE_OK
                      : scene_check_number(
                            value, (Range){1e-4, 100, " (0.01 is 1%), or 0 for none"}, key, error);
}

static BaizeStatus adopt_fabric(SceneCloth *cloth, BaizeError *error)
{
    BaizeFabricDef *fabric = &cloth->fabric;
    *fabric = (BaizeFabricDef)BAIZE_FABRIC_DEF_INIT;
    TRY(def_adopt(fabric, cloth->material.fabric, "BaizeFabricDef", error));
    cloth->material.fabric = fabric;
    for (int yarn = 0; yarn < 2; ++yarn) {
        TRY(scene_check_number(fabric->stretch[yarn], RANGE_MODULUS, "material.stretch", error));
        TRY(scene_check_number(fabric->bend[yarn], (Range){0, 1e9, " N m"}, "material.bend",
                               error));
    }
    TRY(scene_check_number(fabric->shear, RANGE_MODULUS, "material.shear", error));
    TRY(scene_check_number(fabric->poisson, (Range){-0.9, 0.9, ""}, "material.poisson", error));
    TRY(scene_check_number(fabric->damping, (Range){0, 1000, " s"}, "material.damping", error));
    TRY(scene_check_number(fabric->hysteresis, (Range){0, 1e6, " 1/m"}, "material.hysteresis",
                           error));
    TRY(check_strain(fabric->max_stretch, "material.max_stretch", error));
    TRY(check_strain(fabric->stiffen_from, "material.stiffen_from", error));
    TRY(check_strain(fabric->tear, "material.tear", error));
    if (fabric->tear > 0 && (fabric->max_stretch > 0 || cloth->def.tethers)) {
        return FAIL_KEY(error, "material.tear",
                        "material.tear cannot go with %s, which would keep the cloth from parting; "
                        "leave one out",
                        cloth->def.tethers ? "tethers" : "max_stretch");
    }
    return BAIZE_OK;
}

BaizeStatus scene_material_adopt(SceneCloth *cloth, BaizeError *error)
{
    BaizeClothDef *def = &cloth->def;
    BaizeMaterialDef *material = &cloth->material;
    *material = (BaizeMaterialDef)BAIZE_MATERIAL_DEF_INIT;
    TRY(def_adopt(material, def->material, "BaizeMaterialDef", error));
    def->material = material;
    TRY(scene_check_number(material->density, (Range){1e-6, 1e6, " kg/m^2"}, "material.density",
                           error));
    TRY(scene_check_number(material->thickness, (Range){0, 1000, " m"}, "material.thickness",
                           error));
    TRY(scene_check_number(material->friction, RANGE_FRICTION, "material.friction", error));
    TRY(scene_check_number(material->restitution, RANGE_RESTITUTION, "material.restitution",
                           error));
    TRY(scene_check_numbers(def->grain, 3, (Range){-1e6, 1e6, ""}, "grain", error));
    TRY(scene_check_number(def->pressure, (Range){-1e9, 1e9, " Pa"}, "pressure", error));
    TRY(scene_check_number(def->rest_shape, (Range){0, BAIZE_REST_FLAT, ""}, "rest_shape", error));
    if (material->springs != NULL && material->fabric != NULL) {
        return FAIL_KEY(
            error, "material.springs",
            "material.springs makes it a spring network, but it is also given as a "
            "fabric, by a preset or by keys such as stretch, bend or tear; keep one form");
    }
    if (material->springs != NULL && def->rest_shape == BAIZE_REST_FLAT) {
        return FAIL_KEY(error, "rest_shape",
                        "rest_shape is flat, which only a fabric can be, not springs");
    }
    return material->springs != NULL ? adopt_springs(cloth, error) : adopt_fabric(cloth, error);
}

BaizeStatus baize_scene_set_air(BaizeScene *scene, const BaizeAirDef *def, BaizeError *error)
{
    BaizeAirDef air = BAIZE_AIR_DEF_INIT;
    TRY(scene_adopt(scene, &air, def, "BaizeAirDef", error));
    TRY(scene_check_number(air.density, (Range){0, 1e5, " kg/m^3"}, "density", error));
    TRY(scene_check_numbers(air.wind, 3, RANGE_VELOCITY, "wind", error));
    TRY(scene_check_number(air.gusts, (Range){0, 1e6, " m/s"}, "gusts", error));
    TRY(scene_check_number(air.gust_period, (Range){1e-3, 1e4, " s"}, "gust_period", error));
    TRY(scene_check_number(air.drag, (Range){0, 100, ""}, "drag", error));
    TRY(scene_check_number(air.lift, (Range){0, 100, ""}, "lift", error));
    TRY(scene_check_number(air.skin, (Range){0, 100, ""}, "skin", error));
    scene->air = air;
    scene->origins[SUBJECT_AIR].count = 0;
    return BAIZE_OK;
}

const BaizeAirDef *baize_scene_air(const BaizeScene *scene)
{
    return &scene->air;
}
