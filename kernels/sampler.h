#ifndef KERNELS_SAMPLER_H
#define KERNELS_SAMPLER_H
#include "kernels/math/random.h"
typedef struct {
    uint32_t kind, seed, frame;
} SamplerSetup;
typedef struct {
    uint32_t key;
} PathSampler;
KERNEL PathSampler path_sampler_make(const SamplerSetup *setup, uint32_t x, uint32_t y, uint32_t index) {
    const PathSampler sampler = {hash_pair(hash_pair(hash_bits(setup->seed), y << 16 | x), index)};
    return sampler;
}
KERNEL float path_sample(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    (void)setup;
    return unit_float(hash_pair(sampler->key, dimension));
}
KERNEL Vec2 path_sample_pair(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    return make_vec2(path_sample(setup, sampler, dimension), path_sample(setup, sampler, dimension + 1));
}
#endif
