// Halton's sequence, with a nested scramble of the digits for each pixel.
#ifndef KERNELS_SAMPLERS_HALTON_H
#define KERNELS_SAMPLERS_HALTON_H

#include "kernels/math/random.h"
#include "kernels/samplers/setup.h"

enum {
    HALTON_BASE_COUNT = 32
};

KERNEL_TABLE uint8_t halton_bases[HALTON_BASE_COUNT] = {2,  3,  5,  7,   11,  13,  17,  19,  23,  29, 31,
                                                        37, 41, 43, 47,  53,  59,  61,  67,  71,  73, 79,
                                                        83, 89, 97, 101, 103, 107, 109, 113, 127, 131};

// Each digit goes through a random affine map that the digits before it choose (Matousek 1998). Further
// dimensions reuse the bases, with the samples in another order.
KERNEL float halton_sample(evr_sampler pixel, uint32_t dimension) {
    const uint32_t base = halton_bases[dimension % HALTON_BASE_COUNT];
    const uint32_t round = dimension / HALTON_BASE_COUNT;
    uint32_t index = round == 0 ? pixel.index : evr_detail_reverse(evr_detail_shuffled_index(pixel, round));
    uint32_t seed = evr_detail_seed(pixel.key, dimension);
    uint32_t cell = 0;
    uint32_t cell_count = 1;
    while (cell_count < (1U << 24)) {
        const uint32_t digit = index % base;
        const uint32_t factor = 1 + evr_detail_high_product(seed, base - 1);
        cell = cell * base + (digit * factor + (seed * 0x9e3779b9U >> 8)) % base;
        cell_count *= base;
        index /= base;
        seed = hash_pair(seed, digit + 1);
    }
    return unit_float((uint32_t)((((uint64_t)cell << 32) | seed) / cell_count));
}

#endif
