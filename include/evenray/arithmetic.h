/* What the numerical headers share: operations whose bits no compiler setting short of fast-math changes.
 * Names that start with evr_detail_ are not for other programs. */
#ifndef EVR_ARITHMETIC_H
#define EVR_ARITHMETIC_H

#ifdef __CUDACC_RTC__
#define EVR_MATH static __device__ inline
#else
#include <math.h>
#include <string.h>
#ifdef __CUDACC__
#define EVR_MATH static __host__ __device__ inline
#else
#define EVR_MATH static inline
#endif
#endif

/* Define EVR_NATIVE_DIVISION to let nvcc's -prec-div and -prec-sqrt apply here too. That is quicker, and
 * gives up the last bits. */
EVR_MATH float evr_detail_dividef(float dividend, float divisor) {
#if defined(__CUDA_ARCH__) && !defined(EVR_NATIVE_DIVISION)
    return __fdiv_rn(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

EVR_MATH float evr_detail_sqrtf(float value) {
#if defined(__CUDA_ARCH__) && !defined(EVR_NATIVE_DIVISION)
    return __fsqrt_rn(value);
#else
    return sqrtf(value);
#endif
}

EVR_MATH unsigned evr_detail_bitsf(float value) {
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

EVR_MATH float evr_detail_from_bitsf(unsigned bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

EVR_MATH unsigned long long evr_detail_bits(double value) {
    unsigned long long bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
