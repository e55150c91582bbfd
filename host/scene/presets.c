/* Typical fabrics. The first three are from the parameter files of C-IPC (Li et al. 2021), and the
 * next three from those of Wang et al. 2011, at zero strain. Bending is set by Cusick's drape test,
 * but for knit and tablecloth. Friction, and the rest of silk, are usual settings, not measured. */
#include <stdio.h>
#include <string.h>

#include "baize/scene.h"
#include "base/array.h"

/* 1/m. The Kawabata system gives twice this as 2HB/B, which is some 0.2 to 1 per cm for such cloth.
 */
#define HYSTERESIS 25

static const struct {
    const char *name;
    double density;
    double stretch[2];
    double shear;
    double bend[2];
    double friction;
    double stiffen_from;
} PRESETS[] = {
    {"cotton", 0.150, {261, 261}, 105, {11.5e-6, 11.5e-6}, 0.4, 0.06},
    {"wool", 0.235, {97, 97}, 38, {11e-6, 11e-6}, 0.45, 0.085},
    {"polyester", 0.165, {120, 120}, 43, {2.2e-6, 2.2e-6}, 0.3, 0.085},
    {"denim", 0.324, {205, 1014}, 53, {36e-6, 54e-6}, 0.5, 0.06},
    {"knit", 0.187, {17, 34}, 37, {5.8e-6, 3.6e-6}, 0.45, 0.3},
    {"tablecloth", 0.128, {2002, 2027}, 19, {13e-6, 7.8e-6}, 0.4, 0.03},
    {"silk", 0.060, {150, 150}, 15, {0.85e-6, 0.85e-6}, 0.3, 0.06},
};

const char *baize_preset_name(uint32_t index)
{
    return index < COUNT_OF(PRESETS) ? PRESETS[index].name : NULL;
}

BaizeStatus baize_preset_apply(const char *name, BaizeMaterialDef *material, BaizeFabricDef *fabric,
                               BaizeError *error)
{
    if (name == NULL || material == NULL || fabric == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_preset_apply: an argument is NULL");
    }
    char known[128] = "";
    for (size_t i = 0; i < COUNT_OF(PRESETS); ++i) {
        if (strcmp(name, PRESETS[i].name) == 0) {
            material->density = PRESETS[i].density;
            material->friction = PRESETS[i].friction;
            material->fabric = fabric;
            memcpy(fabric->stretch, PRESETS[i].stretch, sizeof fabric->stretch);
            memcpy(fabric->bend, PRESETS[i].bend, sizeof fabric->bend);
            fabric->shear = PRESETS[i].shear;
            fabric->stiffen_from = PRESETS[i].stiffen_from;
            fabric->hysteresis = HYSTERESIS;
            return BAIZE_OK;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i > 0 ? ", " : "", PRESETS[i].name);
    }
    return FAIL(error, BAIZE_INVALID_ARGUMENT, "there is no preset '%.60s'; there are %s", name,
                known);
}
