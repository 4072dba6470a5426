// The steps of the film and of the guide on the card, and the film's sum. CUB is slow to compile, so only
// this file includes it.
#include <cub/device/device_reduce.cuh>

#include "device/cuda/kernels.h"
#include "kernels/guide/step.h"

template <typename Step, void run(const Step *, uint32_t)>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    run_steps(const __grid_constant__ Step step, uint32_t count) {
    const uint32_t index = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (index < count) {
        run(&step, index);
    }
}

static uint32_t blocks_for(uint32_t count) {
    return count / BLOCK_SIZE + 1;
}

cudaError_t cuda_film_step(const FilmStep *step, uint32_t count) {
    run_steps<FilmStep, film_step_run><<<blocks_for(count), BLOCK_SIZE>>>(*step, count);
    return cudaGetLastError();
}

cudaError_t cuda_guide_step(const GuideStep *step, uint32_t count) {
    run_steps<GuideStep, guide_step_run><<<blocks_for(count), BLOCK_SIZE>>>(*step, count);
    return cudaGetLastError();
}

cudaError_t cuda_sum(void *scratch, size_t *scratch_size, const double *values, uint32_t count,
                     double *total) {
    return cub::DeviceReduce::Sum(scratch, *scratch_size, values, total, count);
}
