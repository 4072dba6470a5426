// nvcc -Iinclude examples/tiny_renderer_cuda.cu && ./a.out > ball.pgm
// There is no set-up kernel, and no state in memory.
#include "tiny_scene.h"

#include <cstdio>

__global__ void render(unsigned char *pixels) {
    pixels[blockIdx.x * SIDE + threadIdx.x] = render_pixel(threadIdx.x, blockIdx.x);
}

int main() {
    unsigned char *pixels = nullptr;
    if (cudaMallocManaged(&pixels, SIDE * SIDE) == cudaSuccess) {
        render<<<SIDE, SIDE>>>(pixels);
        cudaDeviceSynchronize();
    }
    if (const cudaError_t status = cudaGetLastError()) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("P5 %d %d 255\n", SIDE, SIDE);
    std::fwrite(pixels, 1, SIDE * SIDE, stdout);
    return std::fflush(stdout) != 0;
}
