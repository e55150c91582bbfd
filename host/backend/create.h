/* Selecting and creating a back end. */
#pragma once

#include "backend/backend.h"

/* `given` is the caller's, and may be NULL. On failure, *backend is NULL. */
BaizeStatus backend_create(const BaizeWorldDef *given, Backend **backend, BaizeError *error);
