/* Testing a back end's floating-point arithmetic against the host's. */
#pragma once

#include "backend/backend.h"

/* Takes one launch. `backend` must have no buffers yet, and can be used for a world afterwards.
 * *traits is a set of BaizeTrait. */
BaizeStatus self_test_run(Backend *backend, uint32_t *traits, BaizeError *error);
