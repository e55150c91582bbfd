/* A yarn first straightens, and then its fibres have to stretch. So its tension is in proportion to
 * its strain at first, and then gains as the square of the strain beyond `stiffen_from`.
 *
 * The stiffness stops growing `stiffen_span` farther on: where it is that of the fibres, or as much
 * as the substep bears. Cloth that goes well past that point asks for more substeps. */
#pragma once

#include "kernels/buffers.h"

/* What that adds to the tension, as a strain at the first stiffness. */
INLINE Lane stiffening_strain(const Fabric *fabric, Real stiffening, Lane strain)
{
    Lane beyond = vmax(strain - fabric->stiffen_from, splat(0));
    Lane within = vmin(beyond, splat(fabric->stiffen_span));
    return within * stiffening * (beyond + beyond - within);
}
