// libevenray_sampler's device fill, and the kernels of its PTX module. Any 1D grid and block covers their
// work.
#include "fill.h"

#include <evenray/sobol.h>

static __device__ size_t first_item() {
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ size_t thread_count() {
    return (size_t)gridDim.x * blockDim.x;
}

extern "C" __global__ void evr_fill_kernel(float *values, evr_fill_request request) {
    for (size_t point = first_item(); point < fill_point_count(&request); point += thread_count()) {
        fill_point(values, &request, point);
    }
}

// As curandGenerateUniformDouble of a 64-bit Sobol generator: values[dimension][point].
extern "C" __global__ void evr_sobol64_kernel(double *values, evr_sobol64_tables tables, evr_uint64 offset,
                                              evr_uint point_count, evr_uint dimension_count) {
    for (size_t item = first_item(); item < (size_t)point_count * dimension_count; item += thread_count()) {
        const evr_uint64 bits =
            evr_sobol64(tables, (evr_uint)(item / point_count), offset + item % point_count);
        values[item] = evr_sobol64_uniform_double(bits);
    }
}

// A kernel that wrote to the host's ordinary memory would ruin the caller's whole context.
static bool device_can_reach(const float *values) {
    cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, values) == cudaSuccess && attributes.devicePointer;
}

int evr_fill_device(float *values, size_t capacity, const evr_fill_request *request, void *stream) {
    constexpr size_t threads = 256;
    constexpr size_t most_blocks = 1 << 16;
    const int status = fill_check(values, capacity, request);
    if (status != EVR_OK || fill_point_count(request) == 0) {
        return status;
    }
    if (device_can_reach(values)) {
        const size_t blocks = (fill_point_count(request) + threads - 1) / threads;
        const unsigned grid = static_cast<unsigned>(blocks < most_blocks ? blocks : most_blocks);
        evr_fill_kernel<<<grid, threads, 0, (cudaStream_t)stream>>>(values, *request);
        return cudaGetLastError() == cudaSuccess ? EVR_OK : EVR_DEVICE_FAILED;
    }
    cudaGetLastError(); // so that the next call does not report it
    return EVR_DEVICE_FAILED;
}
