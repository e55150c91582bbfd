/* Runs consecutive passes in one launch of a fused program: see kernels/fused.h. A pass is held
 * back until it is known whether the next can join it. */
#pragma once

#include "backend/opencl/state.h"

/* The macro that gives kernels/tickets.h this device's fence, or NULL if it is not known to let
 * work-groups wait for each other. */
const char *fusion_fence(const Device *device);

BaizeStatus fusion_create(OpenclBackend *cl, BaizeError *error);
void fusion_destroy(Fusion *fusion);

/* Whether a pass runs in a fused program. */
bool fusion_takes(const OpenclBackend *cl, const Pass *pass);
/* These two are for a pass that does. */
BaizeStatus fusion_prepare(OpenclBackend *cl, const Pass *pass, BaizeError *error);
BaizeStatus fusion_add(OpenclBackend *cl, const Pass *pass, Work work, BaizeError *error);

/* Queues the passes that are held back. It must come before any other command. */
BaizeStatus fusion_submit(OpenclBackend *cl, BaizeError *error);
