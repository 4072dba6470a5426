// ZSobol (Ahmed and Wonka 2020), pbrt's default: all pixels share one 2D Sobol sequence, in shuffled Z order.
#ifndef KERNELS_SAMPLERS_ZSOBOL_H
#define KERNELS_SAMPLERS_ZSOBOL_H

#include "kernels/samplers/scramble.h"
#include "kernels/samplers/sets.h"

// Owen's scramble in base 4, on the low 32 bits or the low 31. With 31, the last digit is binary.
KERNEL uint32_t zsobol_shuffle(uint32_t number, Flag has_31_bits, uint32_t seed) {
    const uint32_t digits = has_31_bits ? number << 1 : number;
    uint32_t shuffled = 0;
    uint32_t last_seed = seed;
    UNROLLED
    for (int place = 15; place >= 0; place--) {
        // The 24 orders of four digits are the affine maps of the plane over GF(2).
        const uint32_t digit = (digits >> 2 * place) & 3U;
        const uint32_t order = ((seed >> 16) * 6 + ((seed & 0xffffU) * 6 >> 16)) >> 16; // 6 seed / 2^32
        const uint32_t low_image = 1 + order % 3;
        const uint32_t high_image = 1 + (low_image + order / 3) % 3;
        shuffled = (shuffled << 2) | ((digit & 1U) * low_image ^ (digit >> 1) * high_image ^ (seed & 3U));
        last_seed = seed;
        seed = hash_pair(seed, digit + 1);
    }
    return has_31_bits ? (shuffled >> 2 << 1) | ((number ^ last_seed) & 1U) : shuffled;
}

// The count is rounded up to a power of two. What does not fit a 32-bit index (distant pixels, and samples
// past the count) seeds a sequence of its own.
KERNEL Vec2 zsobol_pair(const SamplerSetup *setup, SampleAddress sample, uint32_t pair) {
    const uint32_t index_bits = bits_for(setup->sample_count);
    const uint32_t tile_bits = (32 - index_bits) >> 1; // a division would keep GCC from making lanes
    // In two steps, since it may be 32, and a CPU's lanes hold no more.
    const uint32_t half = index_bits >> 1;
    const uint32_t run = sample.index >> half >> (index_bits - half);
    const evr_sampler tile =
        evr_sampler_make(sample.x >> tile_bits, sample.y >> tile_bits, setup->frame, 0, setup->seed);
    const uint32_t key = hash_pair(hash_pair(tile.key, run), pair);

    const uint32_t z_order = evr_detail_spread(sample.x) | (evr_detail_spread(sample.y) << 1);
    const uint32_t number = sample.index + ((z_order - run) << half << (index_bits - half));
    const uint32_t digits = evr_detail_reverse(zsobol_shuffle(number, index_bits & 1U, key));
    return scrambled_sobol_pair(digits, key, pair);
}

#endif
