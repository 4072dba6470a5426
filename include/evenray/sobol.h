/* cuRAND's Sobol generators with no state and no curand_init, for C99, C++ and CUDA (also under NVRTC).
 *
 * The tables are the caller's: those of curandGetDirectionVectors32/64 and curandGetScrambleConstants32/64,
 * in memory that the calling code can read. Pass no constants for the plain generators.
 *
 *     evr_sobol32_tables tables = {vectors, constants};
 *     float value = evr_sobol32_uniform(evr_sobol32(tables, dimension, offset));
 */
#ifndef EVR_SOBOL_H
#define EVR_SOBOL_H

#include "sampler.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#define EVR_SOBOL_DIMENSIONS 20000U

typedef unsigned long long evr_uint64;

typedef struct evr_sobol32_tables {
    const evr_uint *vectors;   /* 32 a dimension */
    const evr_uint *constants; /* one a dimension, or null */
} evr_sobol32_tables;

typedef struct evr_sobol64_tables {
    const evr_uint64 *vectors;   /* 64 a dimension */
    const evr_uint64 *constants; /* one a dimension, or null */
} evr_sobol64_tables;

/* ---- Points ---- */

/* `bits` is not 0. */
EVR_DETAIL_FUNCTION evr_uint evr_detail_highest_bit(evr_uint bits) {
#if defined(__CUDA_ARCH__)
    return 31U - EVR_DETAIL_CAST(evr_uint, __clz(EVR_DETAIL_CAST(int, bits)));
#elif defined(__GNUC__)
    return 31U - EVR_DETAIL_CAST(evr_uint, __builtin_clz(bits));
#else
    evr_uint position = 0U;
    while ((bits >>= 1) != 0U) {
        position++;
    }
    return position;
#endif
}

/* What curand() first returns after curand_init(vectors[dimension], constants[dimension], offset, &state),
 * for `count` dimensions from `dimension` on. They end at or before EVR_SOBOL_DIMENSIONS. */
EVR_DETAIL_FUNCTION void evr_sobol32_point(evr_uint *values, evr_uint count, evr_sobol32_tables tables,
                                           evr_uint dimension, evr_uint offset) {
    const evr_uint *vectors = tables.vectors + 32U * dimension;
    for (evr_uint axis = 0U; axis < count; axis++) {
        values[axis] = tables.constants ? tables.constants[dimension + axis] : 0U;
    }
    for (evr_uint gray = offset ^ (offset >> 1); gray != 0U;) {
        const evr_uint column = evr_detail_highest_bit(gray);
        const evr_uint *first = vectors + column;
        gray ^= 1U << column;
        for (evr_uint axis = 0U; axis < count; axis++) {
            values[axis] ^= first[32U * axis];
        }
    }
}

EVR_DETAIL_FUNCTION void evr_sobol64_point(evr_uint64 *values, evr_uint count, evr_sobol64_tables tables,
                                           evr_uint dimension, evr_uint64 offset) {
    for (evr_uint axis = 0U; axis < count; axis++) {
        values[axis] = tables.constants ? tables.constants[dimension + axis] : 0U;
    }
    for (evr_uint half = 0U; half < 64U; half += 32U) {
        const evr_uint64 *vectors = tables.vectors + 64U * dimension + half;
        for (evr_uint gray = EVR_DETAIL_CAST(evr_uint, (offset ^ (offset >> 1)) >> half); gray != 0U;) {
            const evr_uint column = evr_detail_highest_bit(gray);
            const evr_uint64 *first = vectors + column;
            gray ^= 1U << column;
            for (evr_uint axis = 0U; axis < count; axis++) {
                values[axis] ^= first[64U * axis];
            }
        }
    }
}

/* One dimension. Several at once, as above, cost less. */
EVR_DETAIL_FUNCTION evr_uint evr_sobol32(evr_sobol32_tables tables, evr_uint dimension, evr_uint offset) {
    evr_uint value;
    evr_sobol32_point(&value, 1U, tables, dimension, offset);
    return value;
}

EVR_DETAIL_FUNCTION evr_uint64 evr_sobol64(evr_sobol64_tables tables, evr_uint dimension, evr_uint64 offset) {
    evr_uint64 value;
    evr_sobol64_point(&value, 1U, tables, dimension, offset);
    return value;
}

/* ---- As curand_uniform and curand_uniform_double, bit for bit: in (0, 1], so clamp before indexing ----
 *
 * Each product is exact, so fusing it with the sum changes nothing.
 */

EVR_DETAIL_FUNCTION float evr_sobol32_uniform(evr_uint bits) {
    return EVR_DETAIL_CAST(float, bits) * 2.3283064365386963e-10F + 1.1641532182693481e-10F;
}

EVR_DETAIL_FUNCTION double evr_sobol32_uniform_double(evr_uint bits) {
    return (EVR_DETAIL_CAST(double, bits) + 1.0) / 4294967296.0;
}

EVR_DETAIL_FUNCTION float evr_sobol64_uniform(evr_uint64 bits) {
    return evr_sobol32_uniform(EVR_DETAIL_CAST(evr_uint, bits >> 32));
}

EVR_DETAIL_FUNCTION double evr_sobol64_uniform_double(evr_uint64 bits) {
    return (EVR_DETAIL_CAST(double, bits >> 11) + 0.5) / 9007199254740992.0;
}

/* ---- As curand_normal, within 2e-6, and curand_normal_double, within 1e-14 ---- */

/* The normal quantile of a chance in (0, 1/2]. */
EVR_DETAIL_FUNCTION double evr_detail_lower_quantile(double chance) {
#ifdef __CUDA_ARCH__
    return -1.4142135623730951 * erfcinv(2.0 * chance);
#else
    /* Abramowitz and Stegun's 26.2.22 is within 0.003, and each step of Halley's method cubes the error. */
    const double root = sqrt(-2.0 * log(chance));
    double quantile = (2.30753 + 0.27061 * root) / (1.0 + root * (0.99229 + 0.04481 * root)) - root;
    for (int step = 0; step < 3; step++) {
        const double density = 0.3989422804014327 * exp(-0.5 * quantile * quantile);
        const double newton = (0.5 * erfc(-0.7071067811865476 * quantile) - chance) / density;
        quantile -= newton / (1.0 + 0.5 * quantile * newton);
    }
    return quantile;
#endif
}

EVR_DETAIL_FUNCTION float evr_sobol32_normal(evr_uint bits) {
    const float chance = evr_sobol32_uniform(bits > 0x80000000U ? ~bits : bits);
#ifdef __CUDA_ARCH__
    const float quantile = -1.4142135F * erfcinvf(2.0F * chance);
#else
    const float quantile = EVR_DETAIL_CAST(float, evr_detail_lower_quantile(EVR_DETAIL_CAST(double, chance)));
#endif
    return bits > 0x80000000U ? -quantile : quantile;
}

EVR_DETAIL_FUNCTION double evr_sobol32_normal_double(evr_uint bits) {
    const double lower = EVR_DETAIL_CAST(double, bits > 0x80000000U ? ~bits : bits);
    const double quantile = evr_detail_lower_quantile((lower + 0.5) / 4294967296.0);
    return bits > 0x80000000U ? -quantile : quantile;
}

EVR_DETAIL_FUNCTION float evr_sobol64_normal(evr_uint64 bits) {
    return evr_sobol32_normal(EVR_DETAIL_CAST(evr_uint, bits >> 32));
}

EVR_DETAIL_FUNCTION double evr_sobol64_normal_double(evr_uint64 bits) {
    const int upper = (bits >> 11) > (1ULL << 52);
    const double quantile = evr_detail_lower_quantile(evr_sobol64_uniform_double(upper ? ~bits : bits));
    return upper ? -quantile : quantile;
}

/* ---- Spreading the 64-bit sequence over pixels ---- */

/* Where in the sequence a value lies. */
typedef struct evr_sobol_address {
    evr_uint64 offset;
    evr_uint dimension;
} evr_sobol_address;

/* Shared dimensions: each pixel (x and y below 65,536) has a block of 2^32 points. Blocks are assigned by a
 * one-to-one hash, because counting pixels draws a plaid. Pixel (0, 0) has block 0. Start paths at dimension
 * 1: dimension 0 takes the same values in every block. */
EVR_DETAIL_FUNCTION evr_uint64 evr_sobol_pixel_offset(evr_uint x, evr_uint y, evr_uint index) {
    return (EVR_DETAIL_CAST(evr_uint64, evr_detail_hash(x | (y << 16))) << 32) | index;
}

/* Own dimensions: pixel number `pixel` takes the next `pixel_dimensions` of them (at most 20,000), and when
 * they run out they are reused in a new block. This is for comparison only: most pairs of Sobol's later
 * dimensions are poor. `dimension` is below `pixel_dimensions`. */
EVR_DETAIL_FUNCTION evr_sobol_address evr_sobol_own_address(evr_uint pixel, evr_uint pixel_dimensions,
                                                            evr_uint dimension, evr_uint index) {
    const evr_uint pixels_a_block = EVR_SOBOL_DIMENSIONS / pixel_dimensions;
    evr_sobol_address address;
    address.offset = (EVR_DETAIL_CAST(evr_uint64, evr_detail_hash(pixel / pixels_a_block)) << 32) | index;
    address.dimension = (pixel % pixels_a_block) * pixel_dimensions + dimension;
    return address;
}

/* XOR this into a 64-bit value for another randomisation than cuRAND's one. It is 0 for seed 0. */
EVR_DETAIL_FUNCTION evr_uint64 evr_sobol_seed_constant(evr_uint seed, evr_uint dimension) {
    const evr_uint high = evr_detail_seed(evr_detail_hash(seed), dimension);
    return seed == 0U ? 0U : (EVR_DETAIL_CAST(evr_uint64, high) << 32) | evr_detail_hash(high);
}

#endif
