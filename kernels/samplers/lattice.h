// An extensible rank-1 lattice, shuffled anew for each four dimensions and shifted at random in each pixel.
#ifndef KERNELS_SAMPLERS_LATTICE_H
#define KERNELS_SAMPLERS_LATTICE_H

#include "kernels/math/random.h"
#include "kernels/samplers/setup.h"

// From Hickernell, Kritzer, Kuo and Nuyens (2012).
KERNEL_TABLE uint32_t lattice_generator[4] = {1, 364981, 245389, 97823};

KERNEL float lattice_sample(evr_sampler pixel, uint32_t dimension) {
    const uint32_t radical_inverse = evr_detail_shuffled_index(pixel, dimension / 4);
    return unit_float(radical_inverse * lattice_generator[dimension % 4] +
                      evr_detail_seed(pixel.key, dimension));
}

#endif
