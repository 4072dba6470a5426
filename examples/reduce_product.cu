// Multiplies a million factors of Wallis's product on the GPU, and prints the pi that it gives.
#include <evenray/reduce.cuh>

#include <cstdio>

struct Multiply {
    __host__ __device__ double operator()(double a, double b) const {
        return a * b;
    }
};

__global__ void fill_factors(double *factors) {
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    const double even = 2.0 * (index + 1);
    factors[index] = even * even / (even * even - 1);
}

int main() {
    const unsigned count = 1U << 20;
    double *factors = nullptr;
    double product = 0;
    cudaError_t status = cudaMalloc(&factors, count * sizeof *factors);
    if (status == cudaSuccess) {
        fill_factors<<<count / 256, 256>>>(factors);
        status = evr_reduce(factors, count, 2.0, Multiply(), &product);
        cudaFree(factors);
    }
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("%.9f\n", product);
    return 0;
}
