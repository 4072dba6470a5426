// The film's steps on the card, and its sum. CUB is slow to compile, so only this file includes it.
#include <cub/device/device_reduce.cuh>

#include "device/cuda/kernels.h"

static __global__ void __launch_bounds__(BLOCK_SIZE)
    film_step(const __grid_constant__ FilmStep step, uint32_t count) {
    const uint32_t index = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (index < count) {
        film_step_run(&step, index);
    }
}

cudaError_t cuda_film_step(const FilmStep *step, uint32_t count) {
    if (count > 0) {
        film_step<<<(count - 1) / BLOCK_SIZE + 1, BLOCK_SIZE>>>(*step, count);
    }
    return cudaGetLastError();
}

cudaError_t cuda_sum(void *scratch, size_t *scratch_size, const double *values, uint32_t count,
                     double *total) {
    return cub::DeviceReduce::Sum(scratch, *scratch_size, values, total, count);
}
