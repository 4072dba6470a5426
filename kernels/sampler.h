// The numbers that a path draws. Each is a pure function of the setup, the pixel, the sample and the
// dimension.
#ifndef KERNELS_SAMPLER_H
#define KERNELS_SAMPLER_H

#include "kernels/samplers/curand.h"
#include "kernels/samplers/halton.h"
#include "kernels/samplers/lattice.h"
#include "kernels/samplers/setup.h"
#include "kernels/samplers/zsobol.h"

// The default sampler reads only `stream.key` and `stream.index`, so the rest costs it no registers.
typedef struct {
    evr_sampler stream;
    uint32_t x, y;
    uint32_t slot; // in its pass; whoever renders from a table sets it
} PathSampler;

KERNEL PathSampler path_sampler_make(const SamplerSetup *setup, uint32_t x, uint32_t y, uint32_t index) {
    uint32_t kind = SAMPLER_EVEN;
    if (HAS(FEATURE_ANY_SAMPLER)) {
        kind = setup->kind <= SAMPLER_RANDOM ? setup->kind : (uint32_t)SAMPLER_RANDOM;
    }
    const PathSampler sampler = {evr_sampler_make_kind(kind, x, y, setup->frame, index, setup->seed), x, y,
                                 0};
    return sampler;
}

KERNEL float table_sample(const SampleTable *table, const PathSampler *sampler, uint32_t dimension) {
    return dimension < table->dimensions
               ? table->values[(size_t)sampler->slot * table->dimensions + dimension]
               : evr_sample_1d(sampler->stream, dimension);
}

// In the sampler's own numbering of dimensions, which for `sobol` is cuRAND's.
KERNEL_RARE float any_sample(const SamplerSetup *setup, PathSampler sampler, uint32_t dimension) {
    const SampleAddress address = {sampler.x, sampler.y, sampler.stream.index};
    switch (setup->kind) {
    case SAMPLER_SOBOL:
        return sobol_sample(setup, address, dimension);
    case SAMPLER_SOBOL_OWN_DIMENSIONS:
        return sobol_own_sample(setup, address, dimension);
    case SAMPLER_ZSOBOL:
        return zsobol_sample(setup, address, dimension);
    case SAMPLER_HALTON:
        return halton_sample(sampler.stream, dimension);
    case SAMPLER_LATTICE:
        return lattice_sample(sampler.stream, dimension);
    case SAMPLER_TABLE:
        return table_sample(&setup->table, &sampler, dimension);
    default:
        return evr_sample_1d(sampler.stream, dimension);
    }
}

// In [0, 1), for any dimension.
KERNEL float path_sample(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    if (HAS(FEATURE_ANY_SAMPLER)) {
        // cuRAND's dimension 0 takes the same values in every pixel.
        return any_sample(setup, *sampler, dimension + (setup->kind == SAMPLER_SOBOL ? 1 : 0));
    }
    evr_sampler stream = sampler->stream;
    stream.kind = SAMPLER_EVEN;
    return evr_sample_1d(stream, dimension);
}

// `dimension` is even, here and below. Saying so with a mask lets the compiler share the work of the two.
KERNEL Vec2 default_sample_pair(uint32_t key, uint32_t index, uint32_t dimension) {
    const evr_sampler stream = {key, index, SAMPLER_EVEN, 0};
    const evr_float2 point = evr_sample_2d(stream, dimension & ~1U);
    return make_vec2(point.x, point.y);
}

KERNEL Vec2 path_sample_pair(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    if (HAS(FEATURE_ANY_SAMPLER)) {
        return make_vec2(path_sample(setup, sampler, dimension), path_sample(setup, sampler, dimension + 1));
    }
    return default_sample_pair(sampler->stream.key, sampler->stream.index, dimension);
}

#endif
