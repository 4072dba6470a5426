// Times our sine and cosine beside CUDA's. Each thread folds together the pairs of 4,096 angles, all in
// registers.
#include "evenray/trig.h"

#include <cstdio>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int ANGLES = 4096;
constexpr int RUNS = 5;

enum class Method {
    OursInHalfTurns,
    CudaInHalfTurns,
    OursInRadians,
    CudaInRadians,
    Hardware
};

template <Method method> __global__ void sum_pairs(float step, float *sums) {
    const int thread = blockIdx.x * THREADS + threadIdx.x;
    float angle = thread * 0x1p-21F;
    float sum = 0;
#pragma unroll 16
    for (int i = 0; i < ANGLES; i++) {
        float sine;
        float cosine;
        if constexpr (method == Method::OursInHalfTurns) {
            evr_sincospif(angle, &sine, &cosine);
        } else if constexpr (method == Method::CudaInHalfTurns) {
            sincospif(angle, &sine, &cosine);
        } else if constexpr (method == Method::OursInRadians) {
            evr_sincosf(angle, &sine, &cosine);
        } else if constexpr (method == Method::CudaInRadians) {
            sincosf(angle, &sine, &cosine);
        } else {
            __sincosf(angle, &sine, &cosine);
        }
        sum = fmaf(sum, sine, cosine);
        angle += step;
    }
    sums[thread] = sum;
}

template <Method method> static void report(const char *name, float *sums) {
    cudaEvent_t start;
    cudaEvent_t stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        float milliseconds = INFINITY;
        cudaEventRecord(start);
        sum_pairs<method><<<BLOCKS, THREADS>>>(1.0F / ANGLES, sums);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&milliseconds, start, stop);
        best = fminf(best, milliseconds);
    }
    std::printf("%-14s %6.0f G pairs/s\n", name, 1e-6 * BLOCKS * THREADS * ANGLES / best);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
}

int main() {
    float *sums = nullptr;
    if (cudaMalloc(&sums, sizeof(float) * BLOCKS * THREADS) == cudaSuccess) {
        report<Method::OursInHalfTurns>("evr_sincospif", sums);
        report<Method::CudaInHalfTurns>("sincospif", sums);
        report<Method::OursInRadians>("evr_sincosf", sums);
        report<Method::CudaInRadians>("sincosf", sums);
        report<Method::Hardware>("__sincosf", sums);
        cudaFree(sums);
    }
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) {
        std::fprintf(stderr, "trig_bench: %s\n", cudaGetErrorString(status));
        return 3;
    }
    return 0;
}
