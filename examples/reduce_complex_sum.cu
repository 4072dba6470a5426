// Adds the terms exp(2 pi i k^2 / n) of a Gauss sum on the GPU. For n = 2^20 it prints 1024 + 1024i.
#include <evenray/reduce.cuh>
#include <evenray/trig.h>

#include <cstdio>

struct Complex {
    double real, imaginary;
};

struct Add {
    __host__ __device__ Complex operator()(Complex a, Complex b) const {
        return {a.real + b.real, a.imaginary + b.imaginary};
    }
};

__global__ void fill_terms(Complex *terms, unsigned count) {
    const unsigned k = blockIdx.x * blockDim.x + threadIdx.x;
    evr_sincospi(2.0 * k * k / count, &terms[k].imaginary, &terms[k].real);
}

int main() {
    const unsigned count = 1U << 20;
    Complex *terms = nullptr;
    Complex sum = {0, 0};
    cudaError_t status = cudaMalloc(&terms, count * sizeof *terms);
    if (status == cudaSuccess) {
        fill_terms<<<count / 256, 256>>>(terms, count);
        status = evr_reduce(terms, count, Complex{0, 0}, Add(), &sum);
        cudaFree(terms);
    }
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("%.6f + %.6fi\n", sum.real, sum.imaginary);
    return 0;
}
