// A reduction of device memory with the caller's own operator, over CUB.
#ifndef EVR_REDUCE_CUH
#define EVR_REDUCE_CUH

#include <cub/device/device_reduce.cuh>

#include <cstddef>

// Combines `initial` and the `count` values at `input`, and waits for the result.
// - `input` is a device pointer or iterator. It is only read.
// - `combine(a, b)` runs on the device, and must be associative and commutative, rounding aside.
// - `result` is in host memory, and is left alone if an earlier step fails.
// The same input gives the same bits on the same model of card.
template <typename Input, typename Value, typename Combine>
cudaError_t evr_reduce(Input input, std::size_t count, Value initial, Combine combine, Value *result,
                       cudaStream_t stream = nullptr) {
    std::size_t scratch_bytes = 0;
    Value *total = nullptr;
    cudaError_t status =
        cub::DeviceReduce::Reduce(nullptr, scratch_bytes, input, total, count, combine, initial, stream);
    // One allocation holds the total and then the scratch space, which CUB aligns for itself.
    if (status == cudaSuccess) {
        status = cudaMalloc(&total, sizeof(Value) + scratch_bytes);
    }
    if (status == cudaSuccess) {
        status = cub::DeviceReduce::Reduce(total + 1, scratch_bytes, input, total, count, combine, initial,
                                           stream);
    }
    if (status == cudaSuccess) {
        status = cudaMemcpyAsync(result, total, sizeof(Value), cudaMemcpyDeviceToHost, stream);
    }
    if (status == cudaSuccess) {
        status = cudaStreamSynchronize(stream);
    }
    const cudaError_t freed = total != nullptr ? cudaFree(total) : cudaSuccess;
    return status != cudaSuccess ? status : freed;
}

#endif
