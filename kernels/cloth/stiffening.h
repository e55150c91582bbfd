/* Strain stiffening: a yarn first straightens, and then its fibres have to stretch. Tension is
 * linear in the strain, plus a term in the square of the strain beyond `stiffen_from`.
 *
 * The stiffness stops growing `stiffen_span` later, at that of the fibres or at the substep's
 * stability limit. Cloth that goes well past that point asks for more substeps. */
#pragma once

#include "kernels/buffers.h"

/* The extra tension, divided by the initial stiffness. */
INLINE Lane stiffening_strain(const Fabric *fabric, Real stiffening, Lane strain)
{
    Lane beyond = vmax(strain - fabric->stiffen_from, splat(0));
    Lane within = vmin(beyond, splat(fabric->stiffen_span));
    return within * stiffening * (beyond + beyond - within);
}
