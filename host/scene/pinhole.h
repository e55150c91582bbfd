/* A pinhole camera's checks and geometry. */
#pragma once

#include "backend/buffers.h"
#include "baize/camera.h"

/* def_adopt, and then a check of every field. */
BaizeStatus pinhole_adopt(const BaizePinholeDef *given, BaizePinholeDef *def, BaizeError *error);

/* The kernels' record of a camera that has been checked. */
Pinhole pinhole_of(const BaizePinholeDef *def);
