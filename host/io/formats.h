/* The formats that frames are written in. */
#ifndef BAIZE_IO_FORMATS_H
#define BAIZE_IO_FORMATS_H

#include "io/sink.h"

extern const SinkFormat npy_format;
extern const SinkFormat pc2_format;
extern const SinkFormat obj_format;
extern const SinkFormat ply_format;
extern const SinkFormat usd_format;

#endif
