/* Minimax polynomials P in s = x * x, with their relative errors before rounding.
 * Printed by tools/remez.py: change that, not this. */
#ifndef EVR_POLYNOMIALS_H
#define EVR_POLYNOMIALS_H

#include "arithmetic.h"

/* sin(pi x) / x = pi + s P(s) for |x| <= 0.25, to 3.8e-09. */
EVR_MATH float evr_detail_sinpi_polynomialf(float s) {
    float sum = -5.89418828e-01F;
    sum = fmaf(sum, s, 2.54980516e+00F);
    sum = fmaf(sum, s, -5.16770887e+00F);
    return sum;
}

/* cos(pi x) = 1 + s P(s) for |x| <= 0.25, to 6.4e-11. */
EVR_MATH float evr_detail_cospi_polynomialf(float s) {
    float sum = 2.31364235e-01F;
    sum = fmaf(sum, s, -1.33505058e+00F);
    sum = fmaf(sum, s, 4.05870771e+00F);
    sum = fmaf(sum, s, -4.93480206e+00F);
    return sum;
}

/* sin(x) / x = 1 + s P(s) for |x| <= 0.79, to 4.0e-09. */
EVR_MATH float evr_detail_sin_polynomialf(float s) {
    float sum = -1.95114597e-04F;
    sum = fmaf(sum, s, 8.33213329e-03F);
    sum = fmaf(sum, s, -1.66666538e-01F);
    return sum;
}

/* cos(x) = 1 + s P(s) for |x| <= 0.79, to 6.8e-11. */
EVR_MATH float evr_detail_cos_polynomialf(float s) {
    float sum = 2.43786017e-05F;
    sum = fmaf(sum, s, -1.38866284e-03F);
    sum = fmaf(sum, s, 4.16666195e-02F);
    sum = fmaf(sum, s, -5.00000000e-01F);
    return sum;
}

/* asin(x) / x = 1 + s P(s) for |x| <= 0.5625, to 1.9e-09. */
EVR_MATH float evr_detail_asin_polynomialf(float s) {
    float sum = 4.75120023e-02F;
    sum = fmaf(sum, s, 6.71417592e-03F);
    sum = fmaf(sum, s, 3.40216570e-02F);
    sum = fmaf(sum, s, 4.42302376e-02F);
    sum = fmaf(sum, s, 7.50211403e-02F);
    sum = fmaf(sum, s, 1.66666314e-01F);
    return sum;
}

/* atan(x) / x = 1 + s P(s) for |x| <= 1, to 2.6e-09. */
EVR_MATH float evr_detail_atan_polynomialf(float s) {
    float sum = -1.79364544e-03F;
    sum = fmaf(sum, s, 1.09147206e-02F);
    sum = fmaf(sum, s, -3.11780814e-02F);
    sum = fmaf(sum, s, 5.79578541e-02F);
    sum = fmaf(sum, s, -8.40346739e-02F);
    sum = fmaf(sum, s, 1.09521925e-01F);
    sum = fmaf(sum, s, -1.42642438e-01F);
    sum = fmaf(sum, s, 1.99985489e-01F);
    sum = fmaf(sum, s, -3.33332986e-01F);
    return sum;
}

/* atanh(x) / x = 1 + s P(s) for |x| <= 0.172, to 8.2e-10. */
EVR_MATH float evr_detail_atanh_polynomialf(float s) {
    float sum = 1.49388149e-01F;
    sum = fmaf(sum, s, 1.99886724e-01F);
    sum = fmaf(sum, s, 3.33333880e-01F);
    return sum;
}

/* sin(pi x) / x = pi + s P(s) for |x| <= 0.25, to 3.6e-18. */
EVR_MATH double evr_detail_sinpi_polynomial(double s) {
    double sum = 4.6157521990118465e-04;
    sum = fma(sum, s, -7.3700306451652663e-03);
    sum = fma(sum, s, 8.2145869910326810e-02);
    sum = fma(sum, s, -5.9926452896801563e-01);
    sum = fma(sum, s, 2.5501640398739136e+00);
    sum = fma(sum, s, -5.1677127800499587e+00);
    return sum;
}

/* cos(pi x) = 1 + s P(s) for |x| <= 0.25, to 3.9e-20. */
EVR_MATH double evr_detail_cospi_polynomial(double s) {
    double sum = -1.0356656217438615e-04;
    sum = fma(sum, s, 1.9294657177946714e-03);
    sum = fma(sum, s, -2.5806885670965615e-02);
    sum = fma(sum, s, 2.3533063019290254e-01);
    sum = fma(sum, s, -1.3352627688520042e+00);
    sum = fma(sum, s, 4.0587121264167489e+00);
    sum = fma(sum, s, -4.9348022005446790e+00);
    return sum;
}

/* sin(x) / x = 1 + s P(s) for |x| <= 0.79, to 3.9e-18. */
EVR_MATH double evr_detail_sin_polynomial(double s) {
    double sum = 1.5894318689285719e-10;
    sum = fma(sum, s, -2.5050715565068483e-08);
    sum = fma(sum, s, 2.7557313421110127e-06);
    sum = fma(sum, s, -1.9841269829029031e-04);
    sum = fma(sum, s, 8.3333333333214417e-03);
    sum = fma(sum, s, -1.6666666666666627e-01);
    return sum;
}

/* cos(x) = 1 + s P(s) for |x| <= 0.79, to 4.3e-20. */
EVR_MATH double evr_detail_cos_polynomial(double s) {
    double sum = -1.1351889520067155e-11;
    sum = fma(sum, s, 2.0875554049896779e-09);
    sum = fma(sum, s, -2.7557312896652657e-07);
    sum = fma(sum, s, 2.4801587283245338e-05);
    sum = fma(sum, s, -1.3888888888860355e-03);
    sum = fma(sum, s, 4.1666666666666456e-02);
    sum = fma(sum, s, -5.0000000000000000e-01);
    return sum;
}

/* asin(x) / x = 1 + s P(s) for |x| <= 0.5625, to 3.9e-18. */
EVR_MATH double evr_detail_asin_polynomial(double s) {
    double sum = 5.9790574473429101e-02;
    sum = fma(sum, s, -7.6690784358927108e-02);
    sum = fma(sum, s, 6.8556183305266680e-02);
    sum = fma(sum, s, -2.1647251329100180e-02);
    sum = fma(sum, s, 1.7479200052932232e-02);
    sum = fma(sum, s, 7.7660199633359664e-03);
    sum = fma(sum, s, 1.1863076777458357e-02);
    sum = fma(sum, s, 1.3930366604826999e-02);
    sum = fma(sum, s, 1.7355437301723647e-02);
    sum = fma(sum, s, 2.2372018333295256e-02);
    sum = fma(sum, s, 3.0381949227290681e-02);
    sum = fma(sum, s, 4.4642857046715265e-02);
    sum = fma(sum, s, 7.5000000000975259e-02);
    sum = fma(sum, s, 1.6666666666666322e-01);
    return sum;
}

/* atan(x) / x = 1 + s P(s) for |x| <= 1, to 7.6e-19. */
EVR_MATH double evr_detail_atan_polynomial(double s) {
    double sum = -8.6542287504692897e-06;
    sum = fma(sum, s, 1.0387202574861155e-04);
    sum = fma(sum, s, -5.9289330043727352e-04);
    sum = fma(sum, s, 2.1515862540023223e-03);
    sum = fma(sum, s, -5.6123792569252066e-03);
    sum = fma(sum, s, 1.1317631138203204e-02);
    sum = fma(sum, s, -1.8614168348272019e-02);
    sum = fma(sum, s, 2.6151632514442330e-02);
    sum = fma(sum, s, -3.2785400515645963e-02);
    sum = fma(sum, s, 3.8210046209570074e-02);
    sum = fma(sum, s, -4.2863900467092708e-02);
    sum = fma(sum, s, 4.7449257815517384e-02);
    sum = fma(sum, s, -5.2594336888286193e-02);
    sum = fma(sum, s, 5.8817161313104709e-02);
    sum = fma(sum, s, -6.6665837189144497e-02);
    sum = fma(sum, s, 7.6922997112874480e-02);
    sum = fma(sum, s, -9.0909085472113585e-02);
    sum = fma(sum, s, 1.1111111086444679e-01);
    sum = fma(sum, s, -1.4285714285036527e-01);
    sum = fma(sum, s, 1.9999999999990445e-01);
    sum = fma(sum, s, -3.3333333333333287e-01);
    return sum;
}

#endif
