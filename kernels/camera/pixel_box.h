/* Conservative bounds in the image. They only cull: rays decide what a pixel shows. */
#pragma once

#include "kernels/math/vector.h"

#include "kernels/layout.h"

/* In pixels. It covers the rounding of a projection in the largest image. */
#define BOX_MARGIN REAL(0.03125)

/* The identity of box_union. */
INLINE PixelBox no_pixels(void)
{
    PixelBox box = {0x7FFF, 0x7FFF, -1, -1, ~0};
    return box;
}

INLINE PixelBox all_pixels(RenderJob job, int outcode)
{
    PixelBox box = {0, 0, (short)(job.width - 1), (short)(job.height - 1), outcode};
    return box;
}

INLINE short lesser(short a, short b)
{
    return (short)(a < b ? a : b);
}

INLINE short greater(short a, short b)
{
    return (short)(a > b ? a : b);
}

/* Bounds the convex hull of what the two bound. */
INLINE PixelBox box_union(PixelBox a, PixelBox b)
{
    PixelBox box = {lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                    greater(a.bottom, b.bottom), a.outcode & b.outcode};
    return box;
}

INLINE PixelBox box_overlap(PixelBox a, PixelBox b)
{
    PixelBox box = {greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                    lesser(a.bottom, b.bottom), a.outcode | b.outcode};
    return box;
}

INLINE bool has_pixels(PixelBox box)
{
    return ((box.left <= box.right) & (box.top <= box.bottom) & (box.outcode == 0)) != 0;
}

/* Rounds down, to no less than -1 and no more than `size`. NaN gives -1. */
INLINE int pixel_below(Real coordinate, int size)
{
    return (int)vmin(vmax(coordinate + 1, 0), (Real)(size + 1)) - 1;
}

/* Of a point in camera space. Nothing is clipped. A point before the near plane has no usable
 * projection, so what it belongs to may cover any pixel, unless the outcodes rule that out. */
INLINE PixelBox point_box(RenderJob job, GLOBAL const Pinhole *pinhole, Vec3 p)
{
    Real x = p.x * pinhole->focal;
    Real y = p.y * pinhole->focal;
    Real half_width = (pinhole->principal[0] + 1) * p.z;
    Real half_height = (pinhole->principal[1] + 1) * p.z;
    int outcode = (x < -half_width ? 1 : 0) | (x > half_width ? 2 : 0) |
                  (y < -half_height ? 4 : 0) | (y > half_height ? 8 : 0) |
                  (p.z > pinhole->far_plane ? 16 : 0);
    if (p.z < pinhole->near_plane) {
        return all_pixels(job, outcode | 32);
    }
    Real reciprocal = inverse(p.z);
    x = vfma(x, reciprocal, pinhole->principal[0]);
    y = vfma(y, reciprocal, pinhole->principal[1]);
    PixelBox box = {(short)(pixel_below(x - BOX_MARGIN, job.width) + 1),
                    (short)(pixel_below(y - BOX_MARGIN, job.height) + 1),
                    (short)pixel_below(x + BOX_MARGIN, job.width),
                    (short)pixel_below(y + BOX_MARGIN, job.height), outcode};
    return box;
}
