/* Building a model: each scene in turn, and then what they share. */
#pragma once

#include "model/model.h"

/* `model` starts zeroed but for its `lod`, whose scenes these are. It needs model_free also after a
 * failure. */
BaizeStatus model_build(const BaizeScene *const *scenes, uint32_t count, const Machine *machine,
                        const BaizeWorldDef *def, Model *model, BaizeError *error);
