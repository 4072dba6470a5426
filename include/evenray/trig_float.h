/* The float half of trig.h, which states the ranges and the errors. */
#ifndef EVR_TRIG_FLOAT_H
#define EVR_TRIG_FLOAT_H

#include "polynomials.h"

/* 1.5 * 2^23. Adding it rounds a float to an integer, which is then in the sum's low bits. */
#define EVR_DETAIL_ROUNDERF 12582912.0F

/* Turns (cosine, sine) by a number of quarter turns. */
EVR_MATH void evr_detail_turnf(unsigned quarters, float sine, float cosine, float *turned_sine,
                               float *turned_cosine) {
    const unsigned sign = 0x80000000U;
    const unsigned half_turn = (quarters << 30) & sign;
    const int odd = (quarters & 1U) != 0;
    *turned_sine = evr_detail_from_bitsf(evr_detail_bitsf(odd ? cosine : sine) ^ half_turn);
    *turned_cosine = evr_detail_from_bitsf(evr_detail_bitsf(odd ? -sine : cosine) ^ half_turn);
}

/* For |x| <= 1/4. */
EVR_MATH void evr_detail_small_sincospif(float x, float *sine, float *cosine) {
    const float s = x * x;
    *sine = x * fmaf(evr_detail_sinpi_polynomialf(s), s, 3.14159274F);
    *cosine = fmaf(evr_detail_cospi_polynomialf(s), s, 1.0F);
}

/* sin(pi x) and cos(pi x), for |x| <= 2^21. */
EVR_MATH void evr_sincospif(float x, float *sine, float *cosine) {
    const float rounded = fmaf(x, 2.0F, EVR_DETAIL_ROUNDERF);
    float small_sine;
    float small_cosine;
    evr_detail_small_sincospif(fmaf(rounded - EVR_DETAIL_ROUNDERF, -0.5F, x), &small_sine, &small_cosine);
    evr_detail_turnf(evr_detail_bitsf(rounded), small_sine, small_cosine, sine, cosine);
}

/* sin(x) and cos(x), for |x| <= 2^15. The reduction is Cody and Waite's, with pi / 2 in three parts. */
EVR_MATH void evr_sincosf(float x, float *sine, float *cosine) {
    const float rounded = fmaf(x, 0.636619747F, EVR_DETAIL_ROUNDERF);
    const float quarters = rounded - EVR_DETAIL_ROUNDERF;
    const float coarse = fmaf(quarters, -1.57079637F, x);
    const float rest = fmaf(quarters, 1.71512451e-15F, fmaf(quarters, 4.37113883e-8F, coarse));
    const float s = rest * rest;
    evr_detail_turnf(evr_detail_bitsf(rounded), fmaf(evr_detail_sin_polynomialf(s) * s, rest, rest),
                     fmaf(evr_detail_cos_polynomialf(s), s, 1.0F), sine, cosine);
}

/* An angle before its unit is chosen: `quarters` quarter turns plus factor * x * (1 + excess) radians. */
typedef struct {
    float quarters, factor, x, excess;
} evr_detail_anglef;

EVR_MATH float evr_detail_radiansf(evr_detail_anglef angle) {
    const float small = fmaf(angle.x, angle.excess, angle.x);
    const float coarse = fmaf(angle.factor, small, angle.quarters * 1.57079637F);
    return fmaf(angle.quarters, -4.37113883e-8F, coarse);
}

EVR_MATH float evr_detail_half_turnsf(evr_detail_anglef angle) {
    const float inverse_pi = 0.318309873F;
    const float excess = fmaf(angle.excess, inverse_pi, 1.28412765e-8F);
    return fmaf(angle.factor, fmaf(angle.x, inverse_pi, angle.x * excess), angle.quarters * 0.5F);
}

/* asin |x|. Near 1 it is pi / 2 - 2 asin sqrt((1 - |x|) / 2). */
EVR_MATH evr_detail_anglef evr_detail_arcsinef(float x) {
    const int steep = fabsf(x) > 0.5625F;
    const float s = steep ? fmaf(fabsf(x), -0.5F, 0.5F) : x * x;
    evr_detail_anglef angle;
    angle.quarters = steep ? 1.0F : 0.0F;
    angle.factor = steep ? -2.0F : 1.0F;
    angle.x = steep ? evr_detail_sqrtf(s) : fabsf(x);
    angle.excess = evr_detail_asin_polynomialf(s) * s;
    return angle;
}

EVR_MATH evr_detail_anglef evr_detail_arccosinef(float x) {
    const float sign = x < 0 ? 1.0F : -1.0F;
    evr_detail_anglef angle = evr_detail_arcsinef(x);
    angle.quarters = fmaf(sign, angle.quarters, 1.0F);
    angle.factor *= sign;
    return angle;
}

/* The angle of (x, |y|). */
EVR_MATH evr_detail_anglef evr_detail_arctangentf(float y, float x) {
    const int steep = fabsf(y) > fabsf(x);
    const int backward = (evr_detail_bitsf(x) >> 31) != 0;
    const float low = fabsf(steep ? x : y);
    const float high = fabsf(steep ? y : x);
    /* Two zeros and two infinities have no quotient. */
    const float tie = high == 0 ? 0.0F : 1.0F;
    const float ratio = low == high ? tie : evr_detail_dividef(low, high);
    const float s = ratio * ratio;
    evr_detail_anglef angle;
    angle.quarters = steep ? 1.0F : backward ? 2.0F : 0.0F;
    angle.factor = steep == backward ? 1.0F : -1.0F;
    angle.x = ratio;
    angle.excess = evr_detail_atan_polynomialf(s) * s;
    return angle;
}

EVR_MATH float evr_asinf(float x) {
    return copysignf(evr_detail_radiansf(evr_detail_arcsinef(x)), x);
}

EVR_MATH float evr_asinpif(float x) {
    return copysignf(evr_detail_half_turnsf(evr_detail_arcsinef(x)), x);
}

EVR_MATH float evr_acosf(float x) {
    return evr_detail_radiansf(evr_detail_arccosinef(x));
}

EVR_MATH float evr_acospif(float x) {
    return evr_detail_half_turnsf(evr_detail_arccosinef(x));
}

EVR_MATH float evr_atan2f(float y, float x) {
    return copysignf(evr_detail_radiansf(evr_detail_arctangentf(y, x)), y);
}

EVR_MATH float evr_atan2pif(float y, float x) {
    return copysignf(evr_detail_half_turnsf(evr_detail_arctangentf(y, x)), y);
}

EVR_MATH float evr_atanf(float x) {
    return evr_atan2f(x, 1.0F);
}

EVR_MATH float evr_atanpif(float x) {
    return evr_atan2pif(x, 1.0F);
}

#endif
