// The numbers that a path draws. Each is a pure function of the setup, the pixel, the sample and the
// dimension.
#ifndef KERNELS_SAMPLER_H
#define KERNELS_SAMPLER_H

#include "kernels/samplers/cascade.h"
#include "kernels/samplers/curand.h"
#include "kernels/samplers/given.h"
#include "kernels/samplers/halton.h"
#include "kernels/samplers/jitter.h"
#include "kernels/samplers/lattice.h"
#include "kernels/samplers/pmj02.h"
#include "kernels/samplers/setup.h"
#include "kernels/samplers/zsobol.h"

typedef struct {
    evr_sampler stream;
    uint32_t x, y;
    uint32_t slot; // in its pass; whoever renders from a table sets it
} PathSampler;

KERNEL PathSampler path_sampler_make(const SamplerSetup *setup, uint32_t x, uint32_t y, uint32_t index) {
    const uint32_t kind = setup->kind <= SAMPLER_RANDOM ? setup->kind : (uint32_t)SAMPLER_RANDOM;
    const PathSampler sampler = {evr_sampler_make_kind(kind, x, y, setup->frame, index, setup->seed), x, y,
                                 0};
    return sampler;
}

KERNEL float table_sample(const SampleTable *table, const PathSampler *sampler, uint32_t dimension) {
    return dimension < table->dimensions
               ? table->values[(size_t)sampler->slot * table->dimensions + dimension]
               : evr_sample_1d(sampler->stream, dimension);
}

KERNEL Vec2 blue_mask_pair(const SamplerSetup *setup, SampleAddress sample, uint32_t pair) {
    const evr_blue_mask mask =
        evr_blue_mask_make(sample.x, sample.y, setup->frame, sample.index, setup->seed);
    const evr_float2 point = evr_blue_mask_2d(mask, 2 * pair);
    return make_vec2(point.x, point.y);
}

KERNEL bool sampler_makes_pairs(uint32_t kind) {
    return kind == SAMPLER_BLUE_MASK || kind == SAMPLER_ZSOBOL || kind == SAMPLER_STRATIFIED ||
           kind == SAMPLER_MULTI_JITTER || kind == SAMPLER_PMJ02 || kind == SAMPLER_CASCADE;
}

// Dimensions 2 pair and 2 pair + 1, of a sampler that makes pairs.
KERNEL_RARE Vec2 any_pair(const SamplerSetup *setup, SampleAddress sample, uint32_t pair) {
    const evr_sampler pixel = evr_sampler_make(sample.x, sample.y, setup->frame, sample.index, setup->seed);
    switch (setup->kind) {
    case SAMPLER_BLUE_MASK:
        return blue_mask_pair(setup, sample, pair);
    case SAMPLER_STRATIFIED:
        return stratified_pair(set_member(pixel, setup->sample_count), pair);
    case SAMPLER_MULTI_JITTER:
        return multi_jitter_pair(set_member(pixel, setup->sample_count), pair);
    case SAMPLER_PMJ02:
        return pmj02_pair(pixel, pair);
    case SAMPLER_CASCADE:
        return cascade_pair(set_member(pixel, setup->sample_count), pair);
    default:
        return zsobol_pair(setup, sample, pair);
    }
}

// In the sampler's own numbering of dimensions, which for `sobol` is cuRAND's.
KERNEL_RARE float any_sample(const SamplerSetup *setup, PathSampler sampler, uint32_t dimension) {
    const SampleAddress address = {sampler.x, sampler.y, sampler.stream.index};
    if (sampler_makes_pairs(setup->kind)) {
        const Vec2 point = any_pair(setup, address, dimension / 2);
        return dimension % 2 == 0 ? point.x : point.y;
    }
    switch (setup->kind) {
    case SAMPLER_SOBOL:
        return sobol_sample(setup, address, dimension);
    case SAMPLER_SOBOL_OWN_DIMENSIONS:
        return sobol_own_sample(setup, address, dimension);
    case SAMPLER_HALTON:
        return halton_sample(sampler.stream, dimension);
    case SAMPLER_LATTICE:
        return lattice_sample(sampler.stream, dimension);
    case SAMPLER_GIVEN:
        return given_sample(setup, address, dimension);
    case SAMPLER_TABLE:
        return table_sample(&setup->table, &sampler, dimension);
    default:
        return evr_sample_1d(sampler.stream, dimension);
    }
}

// In [0, 1), for any dimension.
KERNEL float path_sample(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    // cuRAND's dimension 0 takes the same values in every pixel.
    return any_sample(setup, *sampler, dimension + (setup->kind == SAMPLER_SOBOL ? 1 : 0));
}

KERNEL Vec2 path_sample_pair(const SamplerSetup *setup, const PathSampler *sampler, uint32_t dimension) {
    return make_vec2(path_sample(setup, sampler, dimension), path_sample(setup, sampler, dimension + 1));
}

// Two pairs of neighbouring dimensions, which is what a camera or a bounce takes.
typedef struct {
    Vec2 first, second;
} Draws;

// `dimension` is even, here and below. Saying so with a mask lets the compiler share the work of a pair.
KERNEL Draws stream_draws(evr_sampler stream, uint32_t dimension) {
    const evr_float2 first = evr_sample_2d(stream, dimension & ~1U);
    const evr_float2 second = evr_sample_2d(stream, (dimension + 2) & ~1U);
    const Draws draws = {{first.x, first.y}, {second.x, second.y}};
    return draws;
}

// From one of the public header's samplers, with a constant `kind`.
KERNEL Draws header_draws(uint32_t kind, const SamplerSetup *setup, SampleAddress sample,
                          uint32_t dimension) {
    return stream_draws(
        evr_sampler_make_kind(kind, sample.x, sample.y, setup->frame, sample.index, setup->seed), dimension);
}

KERNEL Draws drawn_draws(const SampleTable *table, uint32_t slot) {
    typedef struct {
        ALIGNED(16) Draws draws;
    } Row;
    return ((const Row *)table->values)[slot].draws;
}

KERNEL_RARE Draws other_draws(const SamplerSetup *setup, SampleAddress sample, uint32_t slot,
                              uint32_t dimension) {
    if (setup->kind == SAMPLER_DRAWN && setup->table.values && dimension + 4 <= setup->table.dimensions) {
        return drawn_draws(&setup->table, slot);
    }
    PathSampler sampler = path_sampler_make(setup, sample.x, sample.y, sample.index);
    sampler.slot = slot;
    const uint32_t pair = dimension >> 1; // a division would keep GCC from making lanes
    Draws draws;
    switch (setup->kind) {
    case SAMPLER_BLUE_NOISE:
        return header_draws(SAMPLER_BLUE_NOISE, setup, sample, dimension);
    case SAMPLER_OWEN:
        return header_draws(SAMPLER_OWEN, setup, sample, dimension);
    case SAMPLER_RANDOM:
        return header_draws(SAMPLER_RANDOM, setup, sample, dimension);
    case SAMPLER_BLUE_MASK:
        draws.first = blue_mask_pair(setup, sample, pair);
        draws.second = blue_mask_pair(setup, sample, pair + 1);
        return draws;
    default:
        break;
    }
    if (sampler_makes_pairs(setup->kind)) {
        draws.first = any_pair(setup, sample, pair);
        draws.second = any_pair(setup, sample, pair + 1);
        return draws;
    }
    draws.first = path_sample_pair(setup, &sampler, dimension);
    draws.second = path_sample_pair(setup, &sampler, dimension + 2);
    return draws;
}

// The values of path_sample(). Every kernel has this one branch, so no sampler needs kernels of its own.
KERNEL Draws path_draws(const SamplerSetup *setup, SampleAddress sample, uint32_t slot, uint32_t dimension) {
    return setup->kind == SAMPLER_EVEN ? header_draws(SAMPLER_EVEN, setup, sample, dimension)
                                       : other_draws(setup, sample, slot, dimension);
}

#endif
