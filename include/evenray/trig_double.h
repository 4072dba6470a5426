/* The double half of trig.h, which states the ranges and the errors. */
#ifndef EVR_TRIG_DOUBLE_H
#define EVR_TRIG_DOUBLE_H

#include "polynomials.h"

/* 1.5 * 2^52. Adding it rounds a double to an integer, which is then in the sum's low bits. */
#define EVR_DETAIL_ROUNDER 6755399441055744.0

/* Turns (cosine, sine) by a number of quarter turns. */
EVR_MATH void evr_detail_turn(unsigned long long quarters, double sine, double cosine, double *turned_sine,
                              double *turned_cosine) {
    const double sign = (quarters & 2U) != 0 ? -1.0 : 1.0;
    const int odd = (quarters & 1U) != 0;
    *turned_sine = sign * (odd ? cosine : sine);
    *turned_cosine = sign * (odd ? -sine : cosine);
}

/* For |x| <= 1/4. */
EVR_MATH void evr_detail_small_sincospi(double x, double *sine, double *cosine) {
    const double s = x * x;
    *sine = x * fma(evr_detail_sinpi_polynomial(s), s, 3.141592653589793);
    *cosine = fma(evr_detail_cospi_polynomial(s), s, 1.0);
}

/* sin(pi x) and cos(pi x), for |x| <= 2^50. */
EVR_MATH void evr_sincospi(double x, double *sine, double *cosine) {
    const double rounded = fma(x, 2.0, EVR_DETAIL_ROUNDER);
    double small_sine;
    double small_cosine;
    evr_detail_small_sincospi(fma(rounded - EVR_DETAIL_ROUNDER, -0.5, x), &small_sine, &small_cosine);
    evr_detail_turn(evr_detail_bits(rounded), small_sine, small_cosine, sine, cosine);
}

/* sin(x) and cos(x), for |x| <= 2^30. The reduction is Cody and Waite's, with pi / 2 in three parts. */
EVR_MATH void evr_sincos(double x, double *sine, double *cosine) {
    const double rounded = fma(x, 0.6366197723675814, EVR_DETAIL_ROUNDER);
    const double quarters = rounded - EVR_DETAIL_ROUNDER;
    const double coarse = fma(quarters, -1.5707963267948966, x);
    const double rest = fma(quarters, 1.4973849048591698e-33, fma(quarters, -6.123233995736766e-17, coarse));
    const double s = rest * rest;
    evr_detail_turn(evr_detail_bits(rounded), fma(evr_detail_sin_polynomial(s) * s, rest, rest),
                    fma(evr_detail_cos_polynomial(s), s, 1.0), sine, cosine);
}

/* An angle before its unit is chosen: `quarters` quarter turns plus factor * x * (1 + excess) radians. */
typedef struct {
    double quarters, factor, x, excess;
} evr_detail_angle;

EVR_MATH double evr_detail_radians(evr_detail_angle angle) {
    const double small = fma(angle.x, angle.excess, angle.x);
    const double coarse = fma(angle.factor, small, angle.quarters * 1.5707963267948966);
    return fma(angle.quarters, 6.123233995736766e-17, coarse);
}

EVR_MATH double evr_detail_half_turns(evr_detail_angle angle) {
    const double inverse_pi = 0.3183098861837907;
    const double excess = fma(angle.excess, inverse_pi, -1.9678676675182486e-17);
    return fma(angle.factor, fma(angle.x, inverse_pi, angle.x * excess), angle.quarters * 0.5);
}

/* asin |x|. Near 1 it is pi / 2 - 2 asin sqrt((1 - |x|) / 2). */
EVR_MATH evr_detail_angle evr_detail_arcsine(double x) {
    const int steep = fabs(x) > 0.5625;
    const double s = steep ? fma(fabs(x), -0.5, 0.5) : x * x;
    evr_detail_angle angle;
    angle.quarters = steep ? 1.0 : 0.0;
    angle.factor = steep ? -2.0 : 1.0;
    angle.x = steep ? sqrt(s) : fabs(x);
    angle.excess = evr_detail_asin_polynomial(s) * s;
    return angle;
}

EVR_MATH evr_detail_angle evr_detail_arccosine(double x) {
    const double sign = x < 0 ? 1.0 : -1.0;
    evr_detail_angle angle = evr_detail_arcsine(x);
    angle.quarters = fma(sign, angle.quarters, 1.0);
    angle.factor *= sign;
    return angle;
}

/* The angle of (x, |y|). */
EVR_MATH evr_detail_angle evr_detail_arctangent(double y, double x) {
    const int steep = fabs(y) > fabs(x);
    const int backward = (evr_detail_bits(x) >> 63) != 0;
    const double low = fabs(steep ? x : y);
    const double high = fabs(steep ? y : x);
    /* Two zeros and two infinities have no quotient. */
    const double tie = high == 0 ? 0.0 : 1.0;
    const double ratio = low == high ? tie : low / high;
    const double s = ratio * ratio;
    evr_detail_angle angle;
    angle.quarters = steep ? 1.0 : backward ? 2.0 : 0.0;
    angle.factor = steep == backward ? 1.0 : -1.0;
    angle.x = ratio;
    angle.excess = evr_detail_atan_polynomial(s) * s;
    return angle;
}

EVR_MATH double evr_asin(double x) {
    return copysign(evr_detail_radians(evr_detail_arcsine(x)), x);
}

EVR_MATH double evr_asinpi(double x) {
    return copysign(evr_detail_half_turns(evr_detail_arcsine(x)), x);
}

EVR_MATH double evr_acos(double x) {
    return evr_detail_radians(evr_detail_arccosine(x));
}

EVR_MATH double evr_acospi(double x) {
    return evr_detail_half_turns(evr_detail_arccosine(x));
}

EVR_MATH double evr_atan2(double y, double x) {
    return copysign(evr_detail_radians(evr_detail_arctangent(y, x)), y);
}

EVR_MATH double evr_atan2pi(double y, double x) {
    return copysign(evr_detail_half_turns(evr_detail_arctangent(y, x)), y);
}

EVR_MATH double evr_atan(double x) {
    return evr_atan2(x, 1.0);
}

EVR_MATH double evr_atanpi(double x) {
    return evr_atan2pi(x, 1.0);
}

#endif
