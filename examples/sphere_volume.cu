// The unit ball's volume from cuRAND's scrambled 64-bit Sobol doubles, on 64 x 64 threads, with no
// curand_init. nvcc -Iinclude examples/sphere_volume.cu -lcurand
#include <evenray/sobol.h>

#include <cstdio>
#include <curand.h>

constexpr unsigned BLOCKS = 64;
constexpr unsigned THREADS = 64;
constexpr unsigned POINTS_A_THREAD = 1024;
constexpr unsigned DIMENSIONS = 3;

__device__ evr_uint64 vectors[DIMENSIONS * 64];
__device__ evr_uint64 constants[DIMENSIONS];
__managed__ unsigned points_inside;

// All threads share three dimensions and take the next points, so together they make one evenly spread set.
__global__ void count_points() {
    const evr_uint64 first_point = (evr_uint64)(blockIdx.x * THREADS + threadIdx.x) * POINTS_A_THREAD;
    unsigned inside = 0;
    for (unsigned point = 0; point < POINTS_A_THREAD; point++) {
        evr_uint64 bits[DIMENSIONS];
        evr_sobol64_point(bits, DIMENSIONS, {vectors, constants}, 0, first_point + point);
        inside += norm3d(evr_sobol64_uniform_double(bits[0]), evr_sobol64_uniform_double(bits[1]),
                         evr_sobol64_uniform_double(bits[2])) < 1;
    }
    atomicAdd(&points_inside, inside);
}

int main() {
    curandDirectionVectors64_t *host_vectors = nullptr;
    evr_uint64 *host_constants = nullptr;
    if (curandGetDirectionVectors64(&host_vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6) != 0 ||
        curandGetScrambleConstants64(&host_constants) != 0) {
        std::fprintf(stderr, "cuRAND did not give its tables\n");
        return 1;
    }
    cudaMemcpyToSymbol(vectors, host_vectors, sizeof vectors);
    cudaMemcpyToSymbol(constants, host_constants, sizeof constants);
    count_points<<<BLOCKS, THREADS>>>();
    cudaDeviceSynchronize();
    if (const cudaError_t status = cudaGetLastError()) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("%.6f\n", 8.0 * points_inside / (BLOCKS * THREADS * POINTS_A_THREAD)); // 8 octants
    return 0;
}
