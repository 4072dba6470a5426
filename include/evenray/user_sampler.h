// The one function by which a sampler of your own joins `evenray compare`. Define it in a shared library:
//   cc -O2 -shared -fPIC mine.c -o mine.so && evenray compare --samplers owen,mine.so -o results
#ifndef EVENRAY_USER_SAMPLER_H
#define EVENRAY_USER_SAMPLER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// One coordinate, in [0, 1), of sample `index` of the `count` that pixel (x, y) gets. It is called from
// several threads and in any order, so it must depend on its arguments alone. Each seed must give an
// independent image.
float evr_user_sample(uint32_t seed, uint32_t x, uint32_t y, uint32_t index, uint32_t count,
                      uint32_t dimension);

#ifdef __cplusplus
}
#endif

#endif
