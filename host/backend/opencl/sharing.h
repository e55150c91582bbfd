/* OpenCL display targets: writing a viewer's vertex buffer, for each BaizeSharing mode. */
#pragma once

#include "backend/opencl/state.h"

/* Creates the context, shared with def's OpenGL context if possible, or else sets no_gl_reason. */
BaizeStatus sharing_create_context(OpenclBackend *cl, const BaizeWorldDef *def, BaizeError *error);
/* The target operations of BackendOps. */
BaizeStatus sharing_target_create(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                  Target **target, BaizeError *error);
BaizeStatus sharing_target_fill(Backend *backend, Target *target, const Pass *pass, Work work,
                                BaizeError *error);
void sharing_target_destroy(Target *target);
