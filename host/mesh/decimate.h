/* Mesh decimation by collapsing short edges. It keeps the corners of the boundary. */
#pragma once

#include "mesh/edge_collapse.h"

/* Leaves edges of about `length`. */
BaizeStatus decimate(Decimation *mesh, double length, BaizeError *error);
