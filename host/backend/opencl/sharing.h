/* Letting a kernel write a viewer's buffer, by each of the routes in display.h. */
#pragma once

#include "backend/opencl/state.h"

/* Makes the context: one that shares with def's OpenGL context, or else sets no_gl_reason. */
BaizeStatus sharing_create_context(OpenclBackend *cl, const BaizeWorldDef *def, BaizeError *error);
BaizeStatus sharing_target_create(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                  Target **target, BaizeError *error);
BaizeStatus sharing_target_fill(Backend *backend, Target *target, const Pass *pass, Work work,
                                BaizeError *error);
void sharing_target_destroy(Target *target);
