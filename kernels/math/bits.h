// Operations on bits that a GPU has as single instructions.
#ifndef KERNELS_MATH_BITS_H
#define KERNELS_MATH_BITS_H

#include "kernels/math/scalar.h"

KERNEL uint32_t count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

KERNEL uint32_t lowest_bit(uint32_t bits) {
    return bits & (0U - bits);
}

// Shifts `bits` up by `count`, and fills in from the top of `more`.
KERNEL uint32_t shift_in(uint32_t bits, uint32_t more, uint32_t count) {
#ifdef __CUDA_ARCH__
    return __funnelshift_l(more, bits, count);
#else
    return bits << count | more >> (32 - count);
#endif
}

// Returns the count as it was.
KERNEL uint32_t atomic_add(uint32_t *count, uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(count, amount);
#else
    return __atomic_fetch_add(count, amount, __ATOMIC_RELAXED);
#endif
}

KERNEL void atomic_add_wide(uint64_t *sum, uint64_t amount) {
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
#else
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

#define BYTE_BIAS 65536.0F

// BYTE_BIAS plus one byte of `word`. It puts the byte into a float's mantissa, which is several times quicker
// on a GPU than a conversion.
KERNEL float biased_byte(uint32_t word, int byte) {
#ifdef __CUDA_ARCH__
    return float_from_bits(__dp4a(word, 0x80U << (8 * byte), float_bits(BYTE_BIAS)));
#else
    return float_from_bits(float_bits(BYTE_BIAS) + ((word >> (8 * byte) & 0xffU) << 7));
#endif
}

// The largest of three numbers and zero. Floats above zero are ordered as their bits are.
KERNEL float largest_or_zero(float a, float b, float c) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    return __int_as_float(__vimax3_s32_relu(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#else
    return maximum(maximum(a, b), maximum(c, 0));
#endif
}

// The smallest of three numbers; or, if any is negative, one that is.
KERNEL float smallest_or_negative(float a, float b, float c) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    return __int_as_float(__vimin3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#else
    return minimum(minimum(a, b), c);
#endif
}

#endif
