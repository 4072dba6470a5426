// Arithmetic on single numbers.
#ifndef KERNELS_MATH_SCALAR_H
#define KERNELS_MATH_SCALAR_H

#include "kernels/platform.h"

#define PI 3.14159265358979323846F
#define INVERSE_PI 0.31830988618379067154F
#define ALMOST_ONE 0x1.fffffep-1F

// Both give `b` when `a` is NaN. On the CPU, fminf and fmaxf would be library calls.
KERNEL float minimum(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

KERNEL float maximum(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

// NaN gives `low`.
KERNEL float clamp(float value, float low, float high) {
    return minimum(maximum(value, low), high);
}

KERNEL float square(float value) {
    return value * value;
}

// For arguments that rounding may have pushed below zero.
KERNEL float safe_sqrt(float value) {
    return sqrtf(maximum(value, 0));
}

KERNEL float blend(float from, float to, float amount) {
    return from + (to - from) * amount;
}

KERNEL uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Chooses with the given probability, and stretches what is left of `sample` back over [0, 1) for further
// use.
KERNEL bool choose(float probability, float *sample) {
    const bool chosen = *sample < probability;
    const float start = chosen ? 0 : probability;
    const float width = chosen ? probability : 1 - probability;
    *sample = minimum((*sample - start) / width, ALMOST_ONE);
    return chosen;
}

#endif
