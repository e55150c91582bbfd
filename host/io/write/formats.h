/* The formats that frames are written in. */
#pragma once

#include "io/write/sink.h"

extern const SinkFormat npy_format;
extern const SinkFormat pc2_format;
extern const SinkFormat obj_format;
extern const SinkFormat ply_format;
extern const SinkFormat usd_format;
