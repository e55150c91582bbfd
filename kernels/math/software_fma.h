/* fma for Mesa's llvmpipe, which has no instruction for it. */
#pragma once

/* Right shift that keeps a sticky bit. */
static ulong shift_sticky(ulong x, int by)
{
    ulong kept = x >> min(by, 63);
    return kept | (ulong)(kept << min(by, 63) != x);
}

/* A correctly rounded fma in integers, for one lane. Denormals count as zero. Mesa's own has
 * branches and variables, and inlining it a thousand times takes its compiler many minutes. This
 * has neither, provided that it is not forced inline. */
static float software_fma(float a, float b, float c)
{
    int ea = as_int(a) >> 23 & 255;
    int eb = as_int(b) >> 23 & 255;
    int ec = as_int(c) >> 23 & 255;
    int ep = ea + eb - 127;
    int top = max(ep, ec);
    /* Both significands have their unit at bit 60. */
    ulong product =
        (ulong)((as_uint(a) & 0x7FFFFF) | 0x800000) * ((as_uint(b) & 0x7FFFFF) | 0x800000) << 14;
    ulong addend = (ulong)((as_uint(c) & 0x7FFFFF) | 0x800000) << 37;
    long product_sign = (as_int(a) ^ as_int(b)) >> 31;
    long addend_sign = as_int(c) >> 31;
    long sum = (((long)shift_sticky(product, top - ep) ^ product_sign) - product_sign) +
               (((long)shift_sticky(addend, top - ec) ^ addend_sign) - addend_sign);
    uint rounded = as_uint((float)sum);
    int exponent = (int)(rounded >> 23 & 255) + top - 187;
    uint bits = (rounded & 0x80000000U) | (uint)min(exponent, 255) << 23 |
                (rounded & 0x7FFFFF & -(uint)(exponent < 255));
    bits &= -(uint)((sum != 0) & (exponent > 0));
    /* With a zero, an infinity or a NaN, there is only one rounding anyway. A finite product must
     * not overflow and cancel an infinite addend. */
    float plain = as_float(as_uint(a) & -(uint)((ec < 255) | (max(ea, eb) == 255))) * b + c;
    uint is_plain = -(uint)((min(ea, min(eb, ec)) == 0) | (max(ea, max(eb, ec)) == 255));
    return as_float((as_uint(plain) & is_plain) | (bits & ~is_plain));
}
