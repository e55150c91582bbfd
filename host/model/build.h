/* Builds a model: each scene in turn, then the buffers and passes that all scenes share. */
#pragma once

#include "model/model.h"

/* `model` must be zeroed, except for the `lod` that produced `scenes`. Call model_free even after a
 * failure. */
BaizeStatus model_build(const BaizeScene *const *scenes, uint32_t count, const Machine *machine,
                        const BaizeWorldDef *def, Model *model, BaizeError *error);
