// cuRAND's scrambled Sobol sequence, spread over pixels in two ways.
#ifndef KERNELS_SAMPLERS_CURAND_H
#define KERNELS_SAMPLERS_CURAND_H

#include "kernels/math/random.h"
#include "kernels/samplers/setup.h"

enum {
    OWN_DIMENSIONS_A_PIXEL = 32
};

// Dimensions past those that a pixel has are reused, each round in another order of samples.
KERNEL uint32_t curand_round_index(uint32_t index, uint32_t round) {
    const uint32_t shuffled = evr_detail_scramble(evr_detail_reverse(index), hash_bits(round));
    return round == 0 ? index : evr_detail_reverse(shuffled);
}

// As curand_uniform, but never 1.
KERNEL float curand_value(const SamplerSetup *setup, evr_sobol_address address, uint32_t seed) {
    const evr_uint64 bits = evr_sobol64(setup->sobol, address.dimension, address.offset);
    const float value = evr_sobol64_uniform(bits ^ evr_sobol_seed_constant(seed, address.dimension));
    return value < 1.0F ? value : 0x1.fffffep-1F;
}

// 0 for seed 0 and frame 0.
KERNEL uint32_t curand_seed(const SamplerSetup *setup) {
    return setup->seed ^ hash_bits(setup->frame);
}

KERNEL float sobol_sample(const SamplerSetup *setup, SampleAddress sample, uint32_t dimension) {
    const uint32_t round = dimension / EVR_SOBOL_DIMENSIONS;
    const uint32_t pixel_round = round == 0 ? 0 : hash_pair(hash_pair(round, sample.x), sample.y);
    const uint32_t index = curand_round_index(sample.index, pixel_round);
    const evr_sobol_address address = {evr_sobol_pixel_offset(sample.x, sample.y, index),
                                       dimension % EVR_SOBOL_DIMENSIONS};
    return curand_value(setup, address, curand_seed(setup) ^ pixel_round);
}

KERNEL float sobol_own_sample(const SamplerSetup *setup, SampleAddress sample, uint32_t dimension) {
    const uint32_t pixel = sample.x | (sample.y << 16);
    const uint32_t round = dimension / OWN_DIMENSIONS_A_PIXEL;
    const uint32_t pixel_round = round == 0 ? 0 : hash_pair(round, pixel);
    const evr_sobol_address address =
        evr_sobol_own_address(pixel, OWN_DIMENSIONS_A_PIXEL, dimension % OWN_DIMENSIONS_A_PIXEL,
                              curand_round_index(sample.index, pixel_round));
    return curand_value(setup, address, curand_seed(setup) ^ pixel_round);
}

#endif
